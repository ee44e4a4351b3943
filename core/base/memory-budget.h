/* The host's memory. Linux grants what it does not have, and ends some process once that is used,
 * which could be GIMP. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The bytes that this process could hold in all. */
double wp_memory_capacity(void);

/* Whether this process could hold so many bytes in all. The error gives both amounts. */
bool wp_memory_can_hold(double bytes, GError **error);

/* The same, for bytes beyond those that it holds now. */
bool wp_memory_can_add(double bytes, GError **error);
