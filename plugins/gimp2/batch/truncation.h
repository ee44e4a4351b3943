/* GIMP loads what it can of a damaged PNG, JPEG or TIFF file and calls that success. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Refuses such a file, and one that is empty or cannot be read. */
bool wp_batch_check_whole(const char *path, GError **error);
