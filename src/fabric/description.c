// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/description.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"

bool description_is_default(const char *description)
{
    static const char *const makers[] = {"Mellanox Technologies", "NVIDIA Corporation",
                                         "QLogic Infiniband", "ConnectX"};
    for (size_t i = 0; i < LENGTH(makers); i++)
        if (strcasestr(description, makers[i]))
            return true;
    return !description[strspn(description, BLANKS)];
}

static bool starts_with_device(const char *text)
{
    static const char *const stems[] = {"mlx", "hca", "hca-", "hca_", "ib",   "ibp",
                                        "ibs", "ibo", "qib",  "hfi",  "mthca"};
    for (size_t i = 0; i < LENGTH(stems); i++)
        if (strncasecmp(text, stems[i], strlen(stems[i])) == 0 &&
            isdigit((unsigned char)text[strlen(stems[i])]))
            return true;
    return false;
}

static size_t host_length(const char *text)
{
    const size_t word = strcspn(text, BLANKS);
    const bool has_more = text[word + strspn(text + word, BLANKS)];
    for (size_t i = word - 1; i > 0 && !has_more; i--)
        if (strchr("-_:/", text[i]) && starts_with_device(text + i + 1))
            return i;
    return word;
}

struct placement description_place(const char *description)
{
    struct placement place = {0};
    if (description_is_default(description))
        return place;
    description += strspn(description, BLANKS);
    const size_t length = host_length(description);
    const char *device = description + length + (description[length] != '\0');
    device += strspn(device, BLANKS);
    text_format(place.host, sizeof(place.host), "%.*s", (int)length, description);
    text_make_word(text_trim(text_copy(place.device, sizeof(place.device), device)));
    return place;
}
