/* The recipes that a user keeps for one dialog: the last one, and those with a name. Each call
 * reads the file afresh, since another dialog may be open. A file that cannot be read is an error,
 * and is never overwritten. docs/dialogs.md has the format. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sorted for the user's locale. */
GStrv wp_presets_list(const char *path, GError **error);

/* A `name` of NULL stands for the last values. Returns NULL without an error where there are none.
 */
char *wp_presets_get(const char *path, const char *name, GError **error);

/* A `recipe` of NULL deletes the preset. */
bool wp_presets_set(const char *path, const char *name, const char *recipe, GError **error);
