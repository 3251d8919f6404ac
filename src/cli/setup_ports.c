// SPDX-License-Identifier: GPL-2.0-or-later
/* Which ports to watch, and the feed that reads them on this host. */
#include "cli/setup.h"

#include "base/message.h"
#include "base/text.h"
#include "output/port_list.h"
#include "sample/sampler.h"
#include "source/demo.h"
#include "source/port_finder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct port_settings {
    struct strings devices, ports, specs;
    bool list, all, demo;
    enum source_choice source;
};

#define FIELD(name) offsetof(struct port_settings, name)
static const struct option_spec table[] = {
    {"device", 'd', "DEVICE", option_texts, FIELD(devices),
     "this device; its first port, unless -p or --ports is given"},
    {"port", 'p', "N", option_texts, FIELD(ports), "this port; without -d, on every device"},
    {"ports", 0, "LIST", option_texts, FIELD(ports), "these ports, such as 1,3-5,8"},
    {"multi-devices", 0, "SPEC", option_texts, FIELD(specs),
     "the same as a SPEC: 'mlx5_0:1-3;mlx5_1:2,4', 'mlx5_*', ib0"},
    {"all", 0, NULL, option_flag, FIELD(all),
     "also idle VFs, representors, smi devices, and ports that are down"},
    {"list-ports", 0, NULL, option_flag, FIELD(list), "describe the ports, and exit"},
    {"source", 0, "auto|mad|sysfs", option_choice, FIELD(source),
     "where counters come from (auto)"},
    {"demo", 0, NULL, option_flag, FIELD(demo), "watch a simulated node, demo0 to demo7"},
};
const struct option_group port_options = OPTION_GROUP("Ports", table, struct port_settings);

bool operand_is_number(const char *word)
{
    return *word && strchr("0123456789.", *word);
}

static bool add_device(struct spec *spec, const char *device, const struct strings *ports,
                       struct error *error)
{
    if (strpbrk(device, ":;, "))
        return (!ports->count || error_usage(error, "-d takes one device where ports are given; "
                                                    "write a SPEC such as 'mlx5_0:1;mlx5_1:1'")) &&
               spec_parse(spec, device, error);
    VECTOR_EACH (list, ports)
        if (!spec_add_ports(spec, device, *list, error))
            return false;
    return ports->count || spec_add_ports(spec, device, NULL, error);
}

/* As after 'ibtop night.db', or 'ibtop -f *.db' once the shell has expanded it. */
static bool refuse_files(const struct operands *operands, struct error *error)
{
    struct stat status;
    VECTOR_EACH (word, &operands->words)
        if (strpbrk(*word, "./") && (*word)[strspn(*word, "0123456789.")] &&
            stat(*word, &status) == 0 && S_ISREG(status.st_mode))
            return error_usage(error,
                               "%s is a file, not a port; to replay, put -f before each file, or "
                               "quote a pattern: -f '*.db'",
                               *word);
    return true;
}

bool setup_selection(struct setup *setup, struct error *error)
{
    const struct port_settings *settings = invocation_settings(setup->invocation, &port_options);
    struct spec *spec = &setup->selection.spec;
    setup->selection.all = settings->all;
    setup->source = settings->source;
    setup->is_demo = settings->demo;
    if (settings->source == SOURCE_MAD && !sysroot_is_live(&setup->invocation->root))
        return error_usage(
            error, "--sysroot reads no device of this host, so it can't go with --source mad");
    if (!refuse_files(&setup->invocation->operands, error))
        return false;
    VECTOR_EACH (word, &setup->invocation->operands.words)
        if (!operand_is_number(*word) && !spec_parse(spec, *word, error))
            return false;
    VECTOR_EACH (text, &settings->specs)
        if (!spec_parse(spec, *text, error))
            return false;
    if (spec->count && settings->ports.count && !settings->devices.count)
        return error_usage(
            error,
            "-p and --ports go with -d; in a SPEC, write the ports after a colon: mlx5_0:1,2");
    VECTOR_EACH (device, &settings->devices)
        if (!add_device(spec, *device, &settings->ports, error))
            return false;
    return settings->devices.count || !settings->ports.count ||
           add_device(spec, "*", &settings->ports, error);
}

static void list_ports(struct setup *setup, const struct ports *ports)
{
    struct buffer text = {0};
    port_list_add(&setup->invocation->root, &setup->selection, ports, setup->source,
                  !setup->style.no_header, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
    setup->is_done = true;
}

static bool find_ports(struct setup *setup, bool list, struct error *error)
{
    struct ports ports = {0};
    struct strings warnings = {0};
    const bool found =
        selection_resolve(&setup->selection, &setup->invocation->root, &ports, &warnings, error);
    VECTOR_EACH (warning, &warnings)
        message(MESSAGE_WARNING, "%s", *warning);
    if (found && list)
        list_ports(setup, &ports);
    strings_free(&warnings);
    VECTOR_FREE(&ports);
    return found;
}

bool setup_local(struct setup *setup, struct error *error)
{
    const struct port_settings *settings = invocation_settings(setup->invocation, &port_options);
    if (settings->list && (setup->session.feed || settings->demo))
        return error_usage(error, "--list-ports describes this host's own ports; leave out -f, "
                                  "--hosts, --fabric and --demo");
    if (settings->list && setup->format != FORMAT_TEXT)
        return error_usage(error,
                           "--list-ports prints only text, so leave out --format; '--show link "
                           "--format json 1 1' gives states and rates");
    if (setup->session.feed && !settings->demo)
        return true;
    struct probe *probe = NULL;
    if (settings->demo)
        probe = demo_new(&setup->selection.spec, error);
    else if (find_ports(setup, settings->list, error))
        probe = port_finder_new(&setup->invocation->root, &setup->selection, setup->source);
    if (!probe)
        return false;
    if (settings->demo)
        text_copy(setup->session.monitor.host, sizeof(setup->session.monitor.host), "demo");
    setup->sampler = sampler_new();
    setup->sampler->is_local = true;
    sampler_add(setup->sampler, probe);
    return session_set_feed(&setup->session, setup->sampler, error);
}
