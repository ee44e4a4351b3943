/* Keeps a batch from overwriting its own inputs and results. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool wp_is_same_file(const char *path, const char *other);

/* Knows files by device and inode, so no spelling and no link gets past it. */
typedef struct WpOverwriteGuard WpOverwriteGuard;

WpOverwriteGuard *wp_overwrite_guard_new(GPtrArray *inputs);
void wp_overwrite_guard_free(WpOverwriteGuard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpOverwriteGuard, wp_overwrite_guard_free)

void wp_overwrite_guard_add_result(WpOverwriteGuard *guard, const char *path, const char *input);

/* Whether `path` is neither an input nor a result of this batch. */
bool wp_overwrite_guard_allows(const WpOverwriteGuard *guard, const char *path, GError **error);

/* The error for a `path` that the result of the input `origin` has taken. */
void wp_overwrite_guard_refuse_result(const char *path, const char *origin, GError **error);
