// SPDX-License-Identifier: GPL-2.0-or-later
/* An IPv4 or IPv6 address. Unused bytes are zero, so two compare with memcmp. */
#ifndef IBTOP_SOURCE_ADDRESS_H
#define IBTOP_SOURCE_ADDRESS_H

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>

struct address {
    uint8_t family; /* AF_INET, AF_INET6, or 0 for none */
    uint8_t bytes[16];
};

enum {
    ADDRESS_TEXT_SIZE = INET6_ADDRSTRLEN
};

/* Ignores a "/prefix" or "%zone" at the end. */
bool address_parse(const char *text, struct address *address);
/* "" for none. */
const char *address_format(char out[ADDRESS_TEXT_SIZE], const struct address *address);
size_t address_size(const struct address *address);
bool address_equals(const struct address *left, const struct address *right);
bool address_is_unicast(const struct address *address);
/* How many leading bits are the same; -1 for different families. */
int address_common_bits(const struct address *left, const struct address *right);
/* None, unless it is IPv4 or IPv6. */
struct address address_from_socket(const struct sockaddr *socket_address);
/* Returns the length. `interface_index` is the scope of a link-local address. */
socklen_t address_to_socket(const struct address *address, unsigned interface_index,
                            struct sockaddr_in6 *out);

#endif
