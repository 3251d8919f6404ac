// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/listener.h"

#include "base/message.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool endpoint_parse(struct endpoint *endpoint, const char *text, struct error *error)
{
    const char *colon = strrchr(text, ':');
    const int length = colon ? (int)(colon - text) : 0;
    const int bracketed = length > 2 && *text == '[' && colon[-1] == ']';
    uint64_t port = 0;
    if (!number_parse_u64(colon ? colon + 1 : text, &port) || port > UINT16_MAX ||
        length >= ENDPOINT_HOST_SIZE || (!bracketed && text + strcspn(text, ":[/") < text + length))
        return error_usage(
            error, "'%s' is not PORT, ADDRESS:PORT or [IPV6]:PORT, with a port up to 65535", text);
    if (colon == text)
        return error_usage(error,
                           "write %s for this host alone, or 0.0.0.0%s for the whole network",
                           text + 1, text);
    text_format(endpoint->port, sizeof(endpoint->port), "%u", (unsigned)port);
    if (colon)
        text_format(endpoint->host, sizeof(endpoint->host), "%.*s", length - 2 * bracketed,
                    text + bracketed);
    else
        text_copy(endpoint->host, sizeof(endpoint->host), "127.0.0.1");
    return true;
}

static const char *remedy_for(int cause)
{
    if (cause == EADDRINUSE)
        return "choose another port, or see with 'ss -ltnp' what has this one";
    return cause == EACCES ? "choose a port from 1024" : "name one of this host's own addresses";
}

static void tell_port(int fd, const struct endpoint *endpoint)
{
    struct sockaddr_storage address;
    socklen_t length = sizeof(address);
    char port[NI_MAXSERV];
    const bool is_ipv6 = strchr(endpoint->host, ':') != NULL;
    if (getsockname(fd, (struct sockaddr *)&address, &length) == 0 &&
        !getnameinfo((struct sockaddr *)&address, length, NULL, 0, port, sizeof(port),
                     NI_NUMERICSERV))
        message(MESSAGE_NOTE, "serving http://%s%s%s:%s/metrics", is_ipv6 ? "[" : "",
                endpoint->host, is_ipv6 ? "]" : "", port);
}

int listener_open(const struct endpoint *endpoint, struct error *error)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    const int failure = getaddrinfo(endpoint->host, endpoint->port, &hints, &found);
    if (failure) {
        error_set(error, "--listen: %s: %s; %s", endpoint->host, gai_strerror(failure),
                  remedy_for(0));
        return -1;
    }
    int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) < 0 ||
        bind(fd, found->ai_addr, found->ai_addrlen) < 0 || listen(fd, SOMAXCONN) < 0) {
        error_set(error, "can't listen on %s port %s: %s; %s", endpoint->host, endpoint->port,
                  strerror(errno), remedy_for(errno));
        if (fd >= 0)
            close(fd);
        fd = -1;
    }
    freeaddrinfo(found);
    if (fd >= 0 && strcmp(endpoint->port, "0") == 0)
        tell_port(fd, endpoint);
    return fd;
}
