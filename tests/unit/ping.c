// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "ping/cause.h"
#include "ping/wire.h"

#include <string.h>

enum {
    HOSTS = 5,
    RAILS = 3
};

static struct address address_of(const char *text)
{
    struct address address;
    assert_true(address_parse(text, &address));
    return address;
}

/* Host h has 10.R.0.h+1 on rail R. */
static struct hostfile make_file(void)
{
    struct hostfile file = {.rail_count = RAILS};
    char text[32];
    for (int host = 0; host < HOSTS; host++) {
        strings_add(&file.names, text_format(text, sizeof(text), "n%d", host));
        for (int rail = 0; rail < RAILS; rail++)
            VECTOR_PUSH(&file.addresses,
                        address_of(text_format(text, sizeof(text), "10.%d.0.%d", rail, host + 1)));
    }
    return file;
}

static void add_interface(struct interfaces *interfaces, const char *name, const char *address,
                          int prefix_bits)
{
    struct interface interface = {.is_rail = true};
    text_copy(interface.name, sizeof(interface.name), name);
    VECTOR_PUSH(&interface.addresses, (struct interface_address){address_of(address), prefix_bits});
    VECTOR_PUSH(interfaces, interface);
}

/* The interfaces' names in rail order, or the error. */
static void assert_paired(struct interfaces *interfaces, bool chosen, const char *expected)
{
    struct hostfile file = make_file();
    struct pairing pairing;
    struct error error = {0};
    struct buffer names = {0};
    if (pairing_find(&pairing, &file, interfaces, chosen, &error))
        for (size_t rail = 0; rail < RAILS; rail++)
            buffer_join(&names, " ", pairing.of_rail[rail] ? pairing.of_rail[rail]->name : "-");
    if (!text_starts_with(names.length ? buffer_text(&names) : error.text, expected))
        fail_msg("expected '%s', got '%s%s'", expected, buffer_text(&names), error.text);
    buffer_free(&names);
    hostfile_free(&file);
    interfaces_free(interfaces);
}

TEST(a_management_interface_never_stands_in_for_a_missing_rail)
{
    struct interfaces all = {0};
    add_interface(&all, "eth0", "192.168.0.9", 24);
    add_interface(&all, "eth1", "10.2.0.99", 16);
    add_interface(&all, "eth2", "10.0.0.99", 16);
    assert_paired(&all, false, "eth2 - eth1");
}

TEST(one_flat_subnet_pairs_by_nearness_and_routed_rails_by_row)
{
    struct interfaces all = {0};
    add_interface(&all, "a", "10.1.0.99", 8);
    add_interface(&all, "b", "10.2.0.99", 8);
    add_interface(&all, "c", "10.0.0.99", 8);
    assert_paired(&all, false, "c a b");
    add_interface(&all, "a", "10.2.0.3", 32);
    add_interface(&all, "b", "10.1.0.3", 32);
    add_interface(&all, "c", "10.0.0.3", 32);
    assert_paired(&all, false, "c b a");
}

TEST(order_decides_only_if_the_counts_agree)
{
    struct interfaces all = {0};
    add_interface(&all, "a", "172.16.0.1", 31);
    add_interface(&all, "b", "172.17.0.1", 31);
    assert_paired(&all, true, "can't pair a,b");
    add_interface(&all, "a", "172.16.0.1", 31);
    add_interface(&all, "b", "172.17.0.1", 31);
    add_interface(&all, "c", "172.18.0.1", 31);
    assert_paired(&all, true, "a b c");
}

typedef bool fails(int sender, int from, int host, int to);

static void assert_causes(int sender_count, fails *does_fail, const char *expected)
{
    struct hostfile file = make_file();
    struct ping_tally *tally =
        ping_tally_new(&file, &(struct strings){file.names.items, (size_t)sender_count, 0});
    struct causes causes = {0};
    struct buffer subjects = {0};
    for (int i = 0; i < sender_count * RAILS * HOSTS * RAILS; i++) {
        const int to = i % RAILS, from = i / RAILS % RAILS, host = i / RAILS / RAILS % HOSTS;
        const int sender = i / RAILS / RAILS / HOSTS;
        tally->senders.items[sender].own_row = sender;
        if (host != sender)
            ping_tally_add(tally, (size_t)sender,
                           &(struct ping_link){.host = (uint32_t)host,
                                               .from = (uint8_t)from,
                                               .to = (uint8_t)to,
                                               .status = does_fail(sender, from, host, to)
                                                             ? PING_FAILED
                                                             : PING_OK});
    }
    causes_find(tally, &causes);
    VECTOR_EACH (cause, &causes)
        buffer_join(&subjects, "; ", cause->subject);
    assert_string_equal(buffer_text(&subjects), expected);
    buffer_free(&subjects);
    VECTOR_FREE(&causes);
    ping_tally_free(tally);
    hostfile_free(&file);
}

#define FAILS(name, condition)                                                                     \
    static bool name(int sender, int from, int host, int to)                                       \
    {                                                                                              \
        (void)sender, (void)from, (void)host, (void)to;                                            \
        return condition;                                                                          \
    }
FAILS(own_port, sender == 0 && from == 1)
FAILS(dead_rail, from == 2 || to == 2)
FAILS(rails_apart, from != to || (host == 3 && to == 0))
FAILS(dead_cable, (sender == 1 && from == 0) || (host == 1 && to == 0))
FAILS(one_path, sender == 2 && host == 4 && from == 1 && to == 1)

TEST(each_fault_of_a_full_mesh_is_one_cause)
{
    assert_causes(1, own_port, "n0 local port of rail 1");
    assert_causes(HOSTS, own_port, "n0 local port of rail 1");
    assert_causes(1, dead_rail, "whole rail 2");
    assert_causes(HOSTS, dead_rail, "whole rail 2");
    assert_causes(1, rails_apart, "between any two rails; n3 rail 0");
    assert_causes(HOSTS, dead_cable, "n1 rail 0");
    assert_causes(HOSTS, one_path, "single links");
}

TEST(the_budget_stays_below_the_limit_whatever_the_table)
{
    uint64_t seed = 7;
    for (int i = 0; i < 2000; i++) {
        struct neighbour_table table = {.limit = 16 + (uint32_t)random_below(&seed, 4096)};
        table.entries = (uint32_t)random_below(&seed, table.limit);
        struct budget budget = budget_new(i % 2 ? AF_INET : AF_INET6, &table, 0);
        const uint32_t before = table.entries;
        for (int64_t second = 0; second < 1000; second++)
            for (budget_refill(&budget, &table, second * NS_PER_S); budget_take(&budget);)
                table.entries += budget.cost;
        assert_true(table.entries < table.limit);
        assert_true(table.entries > before || table.limit - before < 8);
    }
}

TEST(a_report_line_must_fit_the_host_file)
{
    static const char *const bad[] = {"",
                                      "link 5 0 0 1 0 0 1 1 1 1 1 0",
                                      "link 0 3 0 1 0 0 1 1 1 1 1 0",
                                      "link 0 0 0 3 0 0 1 1 1 1 1 0",
                                      "link 0 0 0 1 0 0 1 2 1 1 1 0",
                                      "link 0 0 0 1 0 0 1 1 1 1 1",
                                      "rail 6 0 = = = = = = = =",
                                      "end 1 2"};
    struct hostfile file = make_file();
    struct wire_message message;
    char line[80] = "link 4 2 1 2 0 0 4 3 1000 2500 4000 500";
    assert_true(wire_parse(line, &file, &message));
    assert_near(message.link.mean_ms, 0.0025, 1e-12);
    assert_near(ping_link_loss_percent(&message.link), 25, 0);
    for (size_t i = 0; i < LENGTH(bad); i++)
        assert_false(wire_parse(text_copy(line, sizeof(line), bad[i]), &file, &message));
    hostfile_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_management_interface_never_stands_in_for_a_missing_rail),
        cmocka_unit_test(one_flat_subnet_pairs_by_nearness_and_routed_rails_by_row),
        cmocka_unit_test(order_decides_only_if_the_counts_agree),
        cmocka_unit_test(each_fault_of_a_full_mesh_is_one_cause),
        cmocka_unit_test(the_budget_stays_below_the_limit_whatever_the_table),
        cmocka_unit_test(a_report_line_must_fit_the_host_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
