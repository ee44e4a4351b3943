/* An error as a procedure's return values, which Script-Fu and Python both show. */
#pragma once

#include "plugins/gimp/request.h"

/* Returns how many values it set. The message may quote a file name, which can hold any bytes. */
static inline int wp_give_failure(const GError *error, GimpParam *out)
{
    out[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = wp_status_of(error)}};
    out[1] = (GimpParam){GIMP_PDB_STRING, {.d_string = g_utf8_make_valid(error->message, -1)}};
    return 2;
}
