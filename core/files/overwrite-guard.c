#include "overwrite-guard.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdint.h>

#include "core/base/error.h"

/* Each maps a file's identity to the path of an input. */
struct WpOverwriteGuard {
    GHashTable *inputs, *results;
};

/* NULL where there is no such file. */
static char *identify(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

bool wp_is_same_file(const char *path, const char *other)
{
    g_autofree char *identity = identify(path), *others_identity = identify(other);
    return identity && g_strcmp0(identity, others_identity) == 0;
}

static void remember(GHashTable *files, const char *path, const char *input)
{
    char *identity = identify(path);
    if (identity)
        g_hash_table_insert(files, identity, g_strdup(input));
}

WpOverwriteGuard *wp_overwrite_guard_new(GPtrArray *inputs)
{
    WpOverwriteGuard *guard = g_new(WpOverwriteGuard, 1);
    guard->inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    guard->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < inputs->len; i++)
        remember(guard->inputs, inputs->pdata[i], inputs->pdata[i]);
    return guard;
}

void wp_overwrite_guard_free(WpOverwriteGuard *guard)
{
    g_hash_table_unref(guard->inputs);
    g_hash_table_unref(guard->results);
    g_free(guard);
}

void wp_overwrite_guard_add_result(WpOverwriteGuard *guard, const char *path, const char *input)
{
    remember(guard->results, path, input);
}

void wp_overwrite_guard_refuse_result(const char *path, const char *origin, GError **error)
{
    wp_refuse(error, _("Writing \"%s\" would overwrite the result of \"%s\""), path, origin);
}

bool wp_overwrite_guard_allows(const WpOverwriteGuard *guard, const char *path, GError **error)
{
    g_autofree char *identity = identify(path);
    if (!identity)
        return true;
    const char *input = g_hash_table_lookup(guard->inputs, identity),
               *origin = g_hash_table_lookup(guard->results, identity);
    if (input)
        wp_refuse(error, _("Writing \"%s\" would overwrite the input \"%s\""), path, input);
    else if (origin)
        wp_overwrite_guard_refuse_result(path, origin, error);
    return !input && !origin;
}
