/* A batch's files: which are read, and which must not be written. */
#pragma once

#include "core/files/overwrite-guard.h"

#define WP_BATCH_REPORT_NAME "warpaint-batch.json"

/* The paths that match, in byte order, without folders and reports of batches. */
GPtrArray *wp_batch_find_inputs(const char *pattern);

/* Returns the folder's path, with a leading ~ spelt out. */
char *wp_batch_make_folder(const char *text, GError **error);

/* Refuses an output folder that holds an input. */
bool wp_batch_check_folder(const char *folder, GPtrArray *inputs, GError **error);

/* GIMP drops "link/.." from a path without following the link, so give it this one instead. */
char *wp_batch_path_for_gimp(const char *path);
