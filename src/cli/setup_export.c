// SPDX-License-Identifier: GPL-2.0-or-later
/* Prometheus: --listen, --textfile, and the defaults of --format prometheus. */
#include "cli/setup.h"

#include "output/exporter.h"
#include "output/prometheus.h"
#include "output/stream.h"
#include "output/textfile.h"

struct export_settings {
    struct endpoint endpoint;
    const char *textfile;
    struct style style; /* no option: it is here to last as long as the run */
};

static bool parse_endpoint(const struct option_spec *spec, const char *value, void *field,
                           struct error *error)
{
    (void)spec;
    return endpoint_parse(field, value, error);
}

#define FIELD(name) offsetof(struct export_settings, name)
static const struct option_spec table[] = {
    {"listen", 0, "[ADDRESS:]PORT", parse_endpoint, FIELD(endpoint),
     "serve /metrics; on loopback, unless an address is given"},
    {"textfile", 0, "FILE", option_text, FIELD(textfile),
     "keep the same text in this file, for node_exporter"},
};
const struct option_group export_options =
    OPTION_GROUP("Prometheus", table, struct export_settings);

/* Two expositions in a row are no valid one, so a run that does nothing else prints one. */
static void default_to_one_sample(struct setup *setup)
{
    struct schedule *schedule = &setup->session.schedule;
    if (schedule->count || schedule->duration_ns || schedule->interval_given ||
        setup->session.outputs.count || setup->session.feed->is_replay)
        return;
    schedule->count = 1;
    schedule->interval_ns = NS_PER_S;
}

/* Its default columns are its own: a counter that nobody asked for gets no warning for its absence.
 */
static bool add_stream(struct setup *setup, struct style *style, const struct columns *columns,
                       struct error *error)
{
    if (setup->wants_summary)
        return error_usage(error,
                           "--summary goes with text, csv or json; Prometheus makes its own");
    default_to_one_sample(setup);
    *style = setup->style;
    style->columns = *columns;
    session_add_output(&setup->session, stream_new(&format_prometheus, style, false));
    setup->format = FORMAT_NONE;
    return true;
}

bool setup_export(struct setup *setup, struct error *error)
{
    struct export_settings *settings = invocation_settings(setup->invocation, &export_options);
    struct columns columns = setup->style.columns;
    if (!setup->columns_given)
        prometheus_default_columns(&columns);
    if ((*settings->endpoint.port || settings->textfile) && setup->session.feed->is_replay)
        return error_usage(error, "Prometheus would take a replay for the present; use --format "
                                  "prometheus in place of --listen and --textfile");
    if (settings->textfile)
        session_add_output(&setup->session, textfile_new(settings->textfile, &columns));
    if (*settings->endpoint.port) {
        struct output *exporter = exporter_new(&settings->endpoint, &columns, error);
        if (!exporter)
            return false;
        session_add_output(&setup->session, exporter);
    }
    return setup->format != FORMAT_PROMETHEUS ||
           add_stream(setup, &settings->style, &columns, error);
}
