/* Keeps a batch from overwriting its own inputs and results. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool wp_is_same_file(const char *path, const char *other);

/* Knows files by device and inode, so no spelling and no link gets past it. */
typedef struct WpGuard WpGuard;

WpGuard *wp_guard_new(GPtrArray *inputs);
void wp_guard_free(WpGuard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpGuard, wp_guard_free)

void wp_guard_add_result(WpGuard *guard, const char *path, const char *input);

/* Whether `path` is neither an input nor a result of this batch. */
bool wp_guard_allows(const WpGuard *guard, const char *path, GError **error);

/* The error for a `path` that the result of the input `origin` has taken. */
void wp_guard_refuse_result(const char *path, const char *origin, GError **error);
