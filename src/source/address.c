// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/address.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <string.h>

bool address_parse(const char *text, struct address *address)
{
    char bare[ADDRESS_TEXT_SIZE + 1];
    const size_t length = strcspn(text, "/%");
    *address = (struct address){.family = memchr(text, ':', length) ? AF_INET6 : AF_INET};
    if (text[length] == '/' && text[length + 1 + strspn(text + length + 1, "0123456789")])
        return false;
    text_copy(bare, length < sizeof(bare) ? length + 1 : sizeof(bare), text);
    return inet_pton(address->family, bare, address->bytes) == 1;
}

const char *address_format(char out[ADDRESS_TEXT_SIZE], const struct address *address)
{
    return inet_ntop(address->family, address->bytes, out, ADDRESS_TEXT_SIZE) ? out : "";
}

size_t address_size(const struct address *address)
{
    return address->family == AF_INET ? sizeof(struct in_addr) : sizeof(struct in6_addr);
}

bool address_equals(const struct address *left, const struct address *right)
{
    return memcmp(left, right, sizeof(*left)) == 0;
}

bool address_is_unicast(const struct address *address)
{
    const struct address any = {.family = address->family};
    if (address->family == AF_INET)
        return address->bytes[0] && address->bytes[0] >> 4 != 0xe && address->bytes[0] != 0xff;
    return address->bytes[0] != 0xff && !address_equals(address, &any);
}

int address_common_bits(const struct address *left, const struct address *right)
{
    if (left->family != right->family)
        return -1;
    int bits = 0;
    for (size_t i = 0; i < address_size(left); i++, bits += 8)
        if (left->bytes[i] != right->bytes[i])
            return bits + __builtin_clz((unsigned)(left->bytes[i] ^ right->bytes[i]) << 24);
    return bits;
}

struct address address_from_socket(const struct sockaddr *socket_address)
{
    const struct sockaddr_in *v4 = (const void *)socket_address;
    const struct sockaddr_in6 *v6 = (const void *)socket_address;
    struct address address = {0};
    if (!socket_address)
        return address;
    if (socket_address->sa_family == AF_INET)
        memcpy(address.bytes, &v4->sin_addr, sizeof(v4->sin_addr));
    else if (socket_address->sa_family == AF_INET6)
        memcpy(address.bytes, &v6->sin6_addr, sizeof(v6->sin6_addr));
    else
        return address;
    address.family = (uint8_t)socket_address->sa_family;
    return address;
}

socklen_t address_to_socket(const struct address *address, unsigned interface_index,
                            struct sockaddr_in6 *out)
{
    if (address->family == AF_INET) {
        struct sockaddr_in v4 = {.sin_family = AF_INET};
        memcpy(&v4.sin_addr, address->bytes, sizeof(v4.sin_addr));
        memcpy(out, &v4, sizeof(v4));
        return sizeof(v4);
    }
    *out = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_scope_id = interface_index};
    memcpy(&out->sin6_addr, address->bytes, sizeof(out->sin6_addr));
    return sizeof(*out);
}
