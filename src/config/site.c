// SPDX-License-Identifier: GPL-2.0-or-later
#include "config/site.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const struct config_key cluster_keys[] = {{"hosts", 0}};
static const struct config_key ports_keys[] = {
    {"devices", 0}, {"count", 0}, {"rate", 0}, {"rdma_mtu", 0}};
static const struct config_key pcie_keys[] = {
    {"generation", 0}, {"width", 0}, {"max_read_request", 0}, {"acs", 0}, {"ats", 0}, {"iommu", 0}};
static const struct config_key roce_keys[] = {{"mtu", 0},           {"bonding_mode", 0},
                                              {"pfc_priority", 0},  {"trust", 0},
                                              {"traffic_class", 0}, {"dcqcn", 0}};
static const struct config_key gpus_keys[] = {
    {"count", 0}, {"pcie_generation", 0}, {"pcie_width", 0}, {"max_temperature", 0}};
static const struct config_key commands_keys[] = {{"*", CONFIG_COMMAND}};

const struct config_section cluster_section = CONFIG_SECTION("cluster", cluster_keys),
                            ports_section = CONFIG_SECTION("ports", ports_keys),
                            pcie_section = CONFIG_SECTION("pcie", pcie_keys),
                            roce_section = CONFIG_SECTION("roce", roce_keys),
                            gpus_section = CONFIG_SECTION("gpus", gpus_keys),
                            commands_section = CONFIG_SECTION("commands", commands_keys);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A number, with what people write around it; or one of `words`, which counts as its place. */
static const struct form {
    const struct config_section *section;
    const char *key;
    uint32_t least, most;
    const char *const *affixes, *const *words;
    bool is_power_of_two;
} forms[SITE_KEY_COUNT] = {
    [SITE_PORT_COUNT] = {&ports_section, .key = "count", 0, 8192},
    [SITE_RATE] = {&ports_section, .key = "rate", 1, 100000,
                   WORDS("G", "Gb/s", "Gb/sec", "Gbps", "Gb")},
    [SITE_RDMA_MTU] = {&ports_section, .key = "rdma_mtu", 256, 4096, .is_power_of_two = true},
    [SITE_PCIE_GENERATION] = {&pcie_section, .key = "generation", 1, 7, WORDS("Gen")},
    [SITE_PCIE_WIDTH] = {&pcie_section, .key = "width", 1, 32, WORDS("x")},
    [SITE_READ_REQUEST] = {&pcie_section, .key = "max_read_request", 128, 4096,
                           .is_power_of_two = true},
    [SITE_ACS] = {&pcie_section, .key = "acs", 0, 1, .words = WORDS("off", "on")},
    [SITE_ATS] = {&pcie_section, .key = "ats", 0, 1, .words = WORDS("off", "on")},
    [SITE_IOMMU] = {&pcie_section, .key = "iommu", 1, 0,
                    .words = WORDS("off", "passthrough", "translated")},
    [SITE_NETDEV_MTU] = {&roce_section, .key = "mtu", 68, 65535},
    [SITE_BONDING_MODE] = {&roce_section, .key = "bonding_mode", 0, 6,
                           .words = WORDS("balance-rr", "active-backup", "balance-xor", "broadcast",
                                          "802.3ad", "balance-tlb", "balance-alb")},
    [SITE_PFC_PRIORITY] = {&roce_section, .key = "pfc_priority", 0, 7},
    [SITE_TRUST] = {&roce_section, .key = "trust", 1, 0, .words = WORDS("pcp", "dscp")},
    [SITE_TRAFFIC_CLASS] = {&roce_section, .key = "traffic_class", 0, 255},
    [SITE_DCQCN] = {&roce_section, .key = "dcqcn", 0, 1, .words = WORDS("off", "on")},
    [SITE_GPU_COUNT] = {&gpus_section, .key = "count", 0, 1024},
    [SITE_GPU_GENERATION] = {&gpus_section, .key = "pcie_generation", 1, 7, WORDS("Gen")},
    [SITE_GPU_WIDTH] = {&gpus_section, .key = "pcie_width", 1, 32, WORDS("x")},
    [SITE_GPU_TEMPERATURE] = {&gpus_section, .key = "max_temperature", 1, 150, WORDS("C", "°C")},
};

const char *site_word(enum site_key key, uint32_t value)
{
    const char *const *word = forms[key].words;
    for (; word && *word && value; value--)
        word++;
    return word ? *word : NULL;
}

static bool find_word(const char *const *words, const char *text, uint32_t *place)
{
    for (uint32_t i = 0; words && words[i]; i++) {
        if (strcasecmp(words[i], text) == 0) {
            *place = i;
            return true;
        }
    }
    return false;
}

static bool parse_word(const struct form *form, const char *text, uint32_t *value)
{
    uint32_t place = 0;
    if (find_word(form->words, text, value))
        return true;
    if (!form->words || form->most != 1 ||
        !find_word(WORDS("no", "yes", "false", "true", "disabled", "enabled"), text, &place))
        return false;
    *value = place % 2;
    return true;
}

static bool parse_number(const struct form *form, const char *text, double *number)
{
    uint32_t place = 0;
    const char *prefix = form->affixes ? *form->affixes : "";
    if (strncasecmp(text, prefix, strlen(prefix)) == 0)
        text += strlen(prefix);
    text += strspn(text, " ");
    if (!number_scan_decimal(&text, number))
        return false;
    text += strspn(text, " ");
    return (!*text || find_word(form->affixes, text, &place)) && *number >= form->least &&
           *number <= form->most;
}

static bool parse_value(enum site_key key, const char *text, uint32_t *value)
{
    const struct form *form = &forms[key];
    double number = 0;
    if (parse_word(form, text, value))
        return true;
    /* "GB/s" may mean bytes, so its case is not ignored. */
    if (strstr(text, "GB/") || !parse_number(form, text, &number) ||
        (key != SITE_RATE && number != floor(number)))
        return false;
    *value = (uint32_t)lround(key == SITE_RATE ? number * 1000 : number);
    return !form->is_power_of_two || (*value & (*value - 1)) == 0;
}

static void refuse_value(enum site_key key, const char *text, struct error *error)
{
    const struct form *form = &forms[key];
    struct buffer choices = {0};
    for (const char *const *word = form->words; word && *word; word++)
        buffer_join(&choices, word[1] ? ", " : " or ", *word);
    if (key == SITE_RATE)
        buffer_add(&choices, "a rate in Gb/s, such as 400");
    else if (!form->words)
        buffer_format(&choices, "a %s from %u to %u",
                      form->is_power_of_two ? "power of two" : "whole number", form->least,
                      form->most);
    error_set(error, "'%.60s' is not %s%s", text, buffer_text(&choices),
              key == SITE_RDMA_MTU ? "; the network interface's MTU is mtu under [roce]" : "");
    buffer_free(&choices);
}

static const char *find_text(const struct config *config, const struct config_section *section,
                             const char *key)
{
    const struct config_entry *entry = config_find(config, section, key);
    return entry ? entry->value : NULL;
}

bool site_parse(struct site *site, const struct config *config, struct error *error)
{
    *site = (struct site){.hosts = find_text(config, &cluster_section, "hosts"),
                          .devices = find_text(config, &ports_section, "devices")};
    for (enum site_key key = 0; key < SITE_KEY_COUNT; key++) {
        const struct config_entry *entry = config_find(config, forms[key].section, forms[key].key);
        site->has[key] = entry != NULL;
        if (entry && !parse_value(key, entry->value, &site->values[key])) {
            refuse_value(key, entry->value, error);
            return config_blame(config, entry, error);
        }
    }
    return true;
}
