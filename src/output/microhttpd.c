// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/microhttpd.h"

#include <dlfcn.h>

#define LOAD(name) &&(library->name = (__typeof__(library->name))dlsym(handle, "MHD_" #name))

bool microhttpd_load(struct microhttpd *library, struct error *error)
{
    void *handle = dlopen("libmicrohttpd.so.12", RTLD_LAZY);
    if (handle MICROHTTPD_CALLS(LOAD))
        return true;
    return error_set(error, "--listen needs libmicrohttpd: %s; install it, or use --textfile",
                     dlerror());
}
