// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/outcome.h"

#include "base/text.h"

#include <string.h>

const char *const outcome_kind_names[] = {"exited",   "unreachable", "needs_password",
                                          "host_key", "no_ibtop",    "not_started",
                                          "lost",     "timed_out",   "interrupted"};

static const struct {
    const char *cause, *remedy;
} texts[OUTCOME_KIND_COUNT] = {
    [OUTCOME_UNREACHABLE] = {"unreachable",
                             "; check the name, and that the host and its sshd are up"},
    [OUTCOME_NEEDS_PASSWORD] = {"ssh needs a password there, or refuses the key",
                                "; set up a key with ssh-copy-id"},
    [OUTCOME_HOST_KEY] = {"its ssh host key is unknown or has changed",
                          "; check the key, and put it in known_hosts"},
    [OUTCOME_NO_IBTOP] = {"ibtop is not installed there",
                          "; install it, or give its path with --remote-ibtop"},
    [OUTCOME_NOT_STARTED] = {"ibtop did not start", "; try the launcher by hand"},
    [OUTCOME_LOST] = {"the connection was lost", "; check that the host is up"},
    [OUTCOME_TIMED_OUT] = {"it did not answer in time", "; check its load, and that a login works"},
    [OUTCOME_INTERRUPTED] = {"interrupted", ""},
};

/* OpenSSH's words, and what to quote of them: its lines name the host, which would keep hosts
 * apart. */
static const struct symptom {
    const char *words;
    enum outcome_kind kind;
    const char *detail;
} symptoms[] = {
    {"Permission denied (", OUTCOME_NEEDS_PASSWORD, ""},
    {"Too many authentication failures", OUTCOME_NEEDS_PASSWORD, "too many keys were tried"},
    {"Host key verification failed", OUTCOME_HOST_KEY, ""},
    {"Could not resolve hostname", OUTCOME_UNREACHABLE, "the name is unknown"},
    {"Connection refused", OUTCOME_UNREACHABLE, "connection refused"},
    {"No route to host", OUTCOME_UNREACHABLE, "no route to it"},
    {"Network is unreachable", OUTCOME_UNREACHABLE, "no route to it"},
    {"timed out", OUTCOME_UNREACHABLE, "timed out"},
    {"kex_exchange_identification", OUTCOME_UNREACHABLE, "its sshd hung up"},
    {"pam_slurm", OUTCOME_NOT_STARTED, "only users with a job there may log in; use --job"},
};

static const struct symptom *find_symptom(const char *said)
{
    for (size_t i = 0; i < LENGTH(symptoms); i++)
        if (strstr(said, symptoms[i].words))
            return &symptoms[i];
    return NULL;
}

bool outcome_is_telling(const char *said)
{
    return find_symptom(said) != NULL;
}

void outcome_set(struct outcome *outcome, enum outcome_kind kind, int status, const char *said)
{
    static const char error_label[] = "error: ";
    const bool is_error = text_starts_with(said, error_label);
    said += is_error ? strlen(error_label) : 0;
    *outcome = (struct outcome){.kind = kind, .status = status};
    if (kind != OUTCOME_EXITED)
        text_format(outcome->text, sizeof(outcome->text), *said ? "%s (%.300s)%s" : "%s%s%s",
                    texts[kind].cause, said, texts[kind].remedy);
    else if (status && is_error)
        text_copy(outcome->text, sizeof(outcome->text), said);
    else if (status)
        text_format(outcome->text, sizeof(outcome->text), "ibtop ended with %s %d",
                    status > 128 ? "signal" : "status", status > 128 ? status - 128 : status);
    text_make_safe(outcome->text);
}

void outcome_set_unanswered(struct outcome *outcome, const char *said)
{
    const struct symptom *symptom = find_symptom(said);
    outcome_set(outcome, symptom ? symptom->kind : OUTCOME_NOT_STARTED, 0,
                symptom ? symptom->detail : said);
}
