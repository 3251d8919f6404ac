// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/rule.h"

#include "base/text.h"
#include "model/link.h"
#include "model/threshold.h"

#include <string.h>

#define SIGNS "<>=!"
#define BLANKS " \t"
#define EXAMPLE "'ifutil > 80 for 30s'"

static bool parse_comparison(struct rule *rule, const char *signs, size_t length,
                             struct error *error)
{
    static const struct {
        const char *signs;
        unsigned outcomes;
    } comparisons[] = {{"<", RULE_BELOW},  {"<=", RULE_BELOW | RULE_EQUAL},
                       {">", RULE_ABOVE},  {">=", RULE_ABOVE | RULE_EQUAL},
                       {"==", RULE_EQUAL}, {"!=", RULE_BELOW | RULE_ABOVE},
                       {"=", RULE_EQUAL}};
    for (size_t i = 0; i < LENGTH(comparisons); i++)
        if (strlen(comparisons[i].signs) == length && !strncmp(signs, comparisons[i].signs, length))
            rule->outcomes = comparisons[i].outcomes;
    return rule->outcomes ||
           error_usage(error, "'%.*s' is not one of > >= < <= == !=", (int)length, signs);
}

static bool parse_word(struct rule *rule, const char *word, struct error *error)
{
    if (rule->outcomes != RULE_EQUAL && rule->outcomes != (RULE_BELOW | RULE_ABOVE))
        return error_usage(error,
                           "%s is a word: compare it with == or !=", metrics[rule->metric].name);
    text_copy(rule->word, sizeof(rule->word), word);
    if (rule->metric != METRIC_STATE)
        return true;
    if (!strcasecmp(word, "active")) /* as ibstat calls it */
        text_copy(rule->word, sizeof(rule->word), link_state_names[LINK_UP]);
    for (enum link_state state = LINK_DOWN; state < LINK_STATE_COUNT; state++)
        if (!strcasecmp(rule->word, link_state_names[state]))
            return true;
    return error_usage(error, "'%s' is no state; they are %s", word, metrics[METRIC_STATE].help);
}

/* Joins the words at *rest into `out`, up to the next "for" or "on", which it returns. */
static const char *take_phrase(char **rest, char out[RULE_LENGTH_MAX + 1], size_t *word_count)
{
    *out = '\0';
    *word_count = 0;
    for (const char *word = NULL; (word = strsep(rest, BLANKS)); *word_count += *word != '\0') {
        if (!strcasecmp(word, "for") || !strcasecmp(word, "on"))
            return word;
        out = stpcpy(out, word);
    }
    return NULL;
}

/* "30 s" is one quantity, and "3 0" is not. */
static bool has_split_number(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, "0123456789")); at++) {
        const size_t gap = strspn(at + 1, BLANKS);
        if (gap && at[gap + 1] >= '0' && at[gap + 1] <= '9')
            return true;
    }
    return false;
}

static bool parse_clauses(struct rule *rule, const char *keyword, char *rest, struct error *error)
{
    bool has_duration = false;
    while (keyword) {
        char phrase[RULE_LENGTH_MAX + 1];
        size_t word_count = 0;
        const bool is_duration = !strcasecmp(keyword, "for");
        if (is_duration ? has_duration : *rule->pattern != '\0')
            return error_usage(error, "'%s' stands twice", keyword);
        keyword = take_phrase(&rest, phrase, &word_count);
        if (is_duration && !number_parse_duration(phrase, &rule->duration_ns))
            return error_usage(error, "'for' needs a time, such as 30s, 5m or 1h");
        if (!is_duration && (word_count != 1 || strpbrk(phrase, ",;")))
            return error_usage(error, "'on' needs one name or pattern, such as mlx5_[0-3]");
        if (!is_duration)
            text_copy(rule->pattern, sizeof(rule->pattern), phrase);
        has_duration |= is_duration;
    }
    return true;
}

static bool parse_limit(struct rule *rule, const struct measure *measure, char *rest,
                        struct error *error)
{
    char limit[RULE_LENGTH_MAX + 1];
    size_t word_count = 0;
    if (strpbrk(rest, "<>="))
        return error_usage(error, "a rule has one comparison; give each its own rule");
    if (has_split_number(rest))
        return error_usage(error, "two numbers stand side by side; write a rule like " EXAMPLE);
    const char *keyword = take_phrase(&rest, limit, &word_count);
    const bool is_word = metrics[rule->metric].kind == KIND_TEXT;
    if (!word_count || word_count > (is_word ? 1 : 2))
        return error_usage(error, "one value must follow the comparison, as in " EXAMPLE);
    return (is_word ? parse_word(rule, limit, error)
                    : threshold_parse(measure, limit, &rule->threshold, error)) &&
           parse_clauses(rule, keyword, rest, error);
}

static bool parse_parts(struct rule *rule, char *text, struct error *error)
{
    struct measure measure;
    char *signs = text + strcspn(text, SIGNS);
    const size_t length = strspn(signs, SIGNS);
    if (!length || signs == text)
        return error_usage(error, "write a metric, a comparison and a value, in quotes: " EXAMPLE);
    if (!parse_comparison(rule, signs, length, error))
        return false;
    *signs = '\0';
    if (!measure_find(&measure, text_trim(text), error))
        return false;
    rule->metric = measure.metric;
    return parse_limit(rule, &measure, signs + length, error);
}

bool rule_parse(struct rule *rule, const char *text, struct error *error)
{
    char copy[RULE_LENGTH_MAX + 1];
    *rule = (struct rule){0};
    if (strlen(text) > RULE_LENGTH_MAX)
        return error_usage(error, "a rule has at most %d characters", RULE_LENGTH_MAX);
    for (char *gap = text_copy(copy, sizeof(copy), text); (gap = strpbrk(gap, "\t\n\v\f\r"));)
        *gap = ' ';
    char *trimmed = text_trim(copy);
    text_make_safe(text_copy(rule->text, sizeof(rule->text), trimmed));
    return parse_parts(rule, trimmed, error) || error_prefix(error, "'%s'", rule->text);
}
