// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/rules.h"

#include "base/text.h"
#include "check/port_use.h"

#include <fnmatch.h>
#include <string.h>

static const struct rule *const groups[] = {port_rules, pcie_rules, roce_rules,   gpu_rules,
                                            host_rules, log_rules,  advice_rules, cluster_rules};

static bool is_in_group(const struct rule *rule, const char *word)
{
    const size_t length = strlen(word);
    return rule->name && strncasecmp(rule->name, word, length) == 0 && rule->name[length] == '.';
}

/* "pcie.acs" goes by that, by any glob that fits, by "pcie", and by "acs" as no group has that. */
static bool goes_by(const struct rule *rule, const char *word)
{
    for (size_t i = 0; i < LENGTH(groups); i++)
        if (is_in_group(groups[i], word))
            return is_in_group(rule, word);
    return fnmatch(word, rule->name, FNM_CASEFOLD) == 0 ||
           strcasecmp(word, strchr(rule->name, '.') + 1) == 0;
}

static bool goes_by_any(const struct rule *rule, const struct strings *words)
{
    VECTOR_EACH (word, words)
        if (goes_by(rule, *word))
            return true;
    return false;
}

static bool check_word(const char *word, struct error *error)
{
    struct text_nearest nearest = {.word = word};
    for (size_t i = 0; i < LENGTH(groups); i++) {
        for (const struct rule *rule = groups[i]; rule->name; rule++) {
            if (goes_by(rule, word))
                return true;
            text_nearest_offer(&nearest, rule->name);
        }
    }
    return error_usage(error, "there is no check '%s'; did you mean %s? --list has them all", word,
                       nearest.best);
}

static bool split_words(const struct strings *texts, struct strings *words, struct error *error)
{
    VECTOR_EACH (text, texts) {
        for (const char *at = *text; *(at += strspn(at, ", "));) {
            const size_t length = strcspn(at, ", ");
            char *word = memory_format("%.*s", (int)length, at);
            VECTOR_PUSH(words, word);
            if (!check_word(word, error))
                return false;
            at += length;
        }
    }
    return true;
}

bool rules_choose(struct rule_choice *choice, const struct strings *only,
                  const struct strings *skip, struct error *error)
{
    struct strings wanted = {0}, unwanted = {0};
    const bool known = split_words(only, &wanted, error) && split_words(skip, &unwanted, error);
    for (size_t i = 0; known && i < LENGTH(groups); i++)
        for (const struct rule *rule = groups[i]; rule->name; rule++)
            if ((!only->count || goes_by_any(rule, &wanted)) && !goes_by_any(rule, &unwanted))
                VECTOR_PUSH(choice, rule);
    strings_free(&wanted);
    strings_free(&unwanted);
    return known && (choice->count || error_usage(error, "--only and --skip leave no check"));
}

bool rules_include(const struct rule_choice *choice, const char *prefix)
{
    VECTOR_EACH (rule, choice)
        if (text_starts_with((*rule)->name, prefix))
            return true;
    return false;
}

static void apply_to_kind(struct judge *judge, enum part_kind kind)
{
    char subject[SAID_SIZE];
    VECTOR_EACH (part, &judge->inventory->parts[kind]) {
        judge->subject = text_copy(subject, sizeof(subject), judge_name(judge, *part));
        judge->rule->apply(judge, *part);
    }
    judge->subject = NULL;
}

void rules_apply(const struct rule_choice *choice, struct judge *judge)
{
    port_use_survey(judge);
    VECTOR_EACH (rule, choice) {
        judge->rule = *rule;
        if (!judge->values && text_starts_with((*rule)->name, "cluster."))
            continue;
        for (enum part_kind kind = 0; kind < PART_KIND_COUNT; kind++)
            if ((*rule)->kinds >> kind & 1)
                apply_to_kind(judge, kind);
    }
}
