// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/exporter.h"

#include "output/microhttpd.h"
#include "output/prometheus.h"

#include <poll.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum {
    CLIENTS_MAX = 1000,
    CLIENTS_CLOSING_MAX = 32, /* turned away, and not yet closed by the library */
    CLIENT_IDLE_S = 20
};

struct exporter {
    struct output output;
    struct microhttpd http;
    struct endpoint endpoint;
    struct columns columns;
    struct session *session;
    struct MHD_Daemon *daemon;
    struct watch watch;
    struct MHD_Response *page; /* shared by all clients; the library counts its users */
    uint64_t page_period;
    VECTOR(struct MHD_Connection *)
    clients; /* the one that has gone longest without asking first */
    unsigned client_limit;
};

static struct exporter *exporter_of(struct output *output)
{
    return CONTAINER_OF(output, struct exporter, output);
}

static struct MHD_Response *new_response(const struct exporter *exporter, const char *text,
                                         const char *type)
{
    struct MHD_Response *response = exporter->http.create_response_from_buffer(
        strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (response)
        exporter->http.add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return response;
}

/* A sample becomes text only if someone asks, and only once. */
static void refresh_page(struct exporter *exporter)
{
    const struct monitor *monitor = &exporter->session->monitor;
    struct buffer text = {0};
    if (monitor->open || monitor->period == exporter->page_period)
        return;
    prometheus_add(exporter->session, &monitor->rows, &exporter->columns, &text);
    if (exporter->page)
        exporter->http.destroy_response(exporter->page);
    exporter->page = new_response(exporter, text.data, "text/plain; version=0.0.4; charset=utf-8");
    exporter->page_period = monitor->period;
    buffer_free(&text);
}

static microhttpd_result send_text(const struct exporter *exporter,
                                   struct MHD_Connection *connection, unsigned status,
                                   const char *text)
{
    struct MHD_Response *response = new_response(exporter, text, "text/plain");
    if (!response)
        return MHD_NO;
    exporter->http.add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    const microhttpd_result result = exporter->http.queue_response(connection, status, response);
    exporter->http.destroy_response(response);
    return result;
}

static bool forget_client(struct exporter *exporter, const struct MHD_Connection *connection)
{
    size_t kept = 0;
    const size_t count = exporter->clients.count;
    VECTOR_EACH (client, &exporter->clients)
        if (*client != connection)
            exporter->clients.items[kept++] = *client;
    exporter->clients.count = kept;
    return kept < count;
}

/* When all places are taken the idlest client gives up its own, so stalled ones lock nobody out. */
static void follow_client(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)own;
    struct exporter *exporter = context;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
        forget_client(exporter, connection);
        return;
    }
    VECTOR_PUSH(&exporter->clients, connection);
    if (exporter->clients.count <= exporter->client_limit)
        return;
    struct MHD_Connection *idlest = exporter->clients.items[0];
    shutdown(
        exporter->http.get_connection_info(idlest, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        SHUT_RDWR);
    forget_client(exporter, idlest);
}

// NOLINTBEGIN(readability-non-const-parameter): the library's signature
static microhttpd_result answer(void *context, struct MHD_Connection *connection, const char *url,
                                const char *method, const char *version, const char *upload,
                                size_t *upload_size, void **request)
// NOLINTEND(readability-non-const-parameter)
{
    (void)version, (void)upload;
    struct exporter *exporter = context;
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return send_text(exporter, connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");
    /* An answer at the first call would close the connection, which Prometheus wants to keep. */
    if (!*request || *upload_size) {
        *request = exporter;
        return *upload_size ? MHD_NO : MHD_YES;
    }
    if (strcmp(url, "/metrics") != 0)
        return send_text(exporter, connection,
                         strcmp(url, "/") == 0 ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND,
                         "ibtop's metrics are at /metrics.\n");
    if (forget_client(exporter, connection))
        VECTOR_PUSH(&exporter->clients, connection);
    refresh_page(exporter);
    if (!exporter->page)
        return send_text(exporter, connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "The first sample is not in yet.\n");
    return exporter->http.queue_response(connection, MHD_HTTP_OK, exporter->page);
}

static void on_ready(void *context, short revents)
{
    (void)revents;
    struct exporter *exporter = context;
    MHD_UNSIGNED_LONG_LONG timeout_ms = 0;
    exporter->http.run(exporter->daemon);
    exporter->watch.deadline_ns =
        exporter->http.get_timeout(exporter->daemon, &timeout_ms) == MHD_YES
            ? clock_now_ns() + (int64_t)timeout_ms * NS_PER_MS
            : 0;
}

/* Clients must not take the descriptors that the sources need. */
static unsigned client_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur / 16 < CLIENTS_MAX ? (unsigned)limit.rlim_cur / 16 + 1 : CLIENTS_MAX;
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    struct exporter *exporter = exporter_of(output);
    const int fd = listener_open(&exporter->endpoint, error);
    if (fd < 0)
        return false;
    exporter->session = session;
    exporter->client_limit = client_limit();
    exporter->daemon = exporter->http.start_daemon(
        MHD_USE_EPOLL, 0, NULL, NULL, answer, exporter, MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_NOTIFY_CONNECTION, follow_client, exporter, MHD_OPTION_CONNECTION_LIMIT,
        exporter->client_limit + CLIENTS_CLOSING_MAX, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)CLIENT_IDLE_S, MHD_OPTION_END);
    if (!exporter->daemon)
        return error_set(error, "can't start the HTTP server; raise 'ulimit -n'");
    exporter->watch = (struct watch){
        .fd = exporter->http.get_daemon_info(exporter->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
        .events = POLLIN,
        .ready = on_ready,
        .context = exporter};
    loop_add(session->loop, &exporter->watch);
    return true;
}

/* Around a command, ibtop may live on after its sampling has ended. */
static bool finish(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct exporter *exporter = exporter_of(output);
    loop_remove(session->loop, &exporter->watch);
    exporter->http.stop_daemon(exporter->daemon);
    if (exporter->page)
        exporter->http.destroy_response(exporter->page);
    return true;
}

static void close_exporter(struct output *output)
{
    struct exporter *exporter = exporter_of(output);
    VECTOR_FREE(&exporter->clients);
    free(exporter);
}

struct output *exporter_new(const struct endpoint *endpoint, const struct columns *columns,
                            struct error *error)
{
    static const struct output_ops ops = {
        .start = start, .finish = finish, .close = close_exporter};
    struct microhttpd http;
    if (!microhttpd_load(&http, error))
        return NULL;
    struct exporter *exporter = memory_new(1, sizeof(*exporter));
    *exporter = (struct exporter){
        .output = {.ops = &ops, .slow_groups = columns_groups(columns), .is_brief = true},
        .http = http,
        .endpoint = *endpoint,
        .columns = *columns};
    return &exporter->output;
}
