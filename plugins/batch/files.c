#include "files.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <glob.h>
#include <stdint.h>
#include <stdlib.h>

#include "error.h"

/* Each maps a file's identity to the path of an input. */
struct WpGuard {
    GHashTable *inputs, *results;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *wp_batch_find_inputs(const char *pattern)
{
    GPtrArray *inputs = g_ptr_array_new_with_free_func(g_free);
    glob_t found = {0};
    if (glob(pattern, GLOB_BRACE | GLOB_TILDE | GLOB_NOSORT, NULL, &found) == 0)
        qsort(found.gl_pathv, found.gl_pathc, sizeof *found.gl_pathv, compare_paths);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        g_autofree char *name = g_path_get_basename(path);
        bool is_repeated = i > 0 && g_str_equal(path, found.gl_pathv[i - 1]); /* by braces */
        if (!is_repeated && !g_str_equal(name, WP_BATCH_REPORT_NAME) &&
            !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(inputs, g_strdup(path));
    }
    globfree(&found);
    return inputs;
}

char *wp_batch_make_folder(const char *text, GError **error)
{
    bool is_in_home = g_str_equal(text, "~") || g_str_has_prefix(text, "~/");
    g_autofree char *folder =
        is_in_home ? g_build_filename(g_get_home_dir(), text + 1, NULL) : g_strdup(text);
    if (g_mkdir_with_parents(folder, 0777) == 0)
        return g_steal_pointer(&folder);
    const char *cause = g_strerror(errno);
    g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("The folder \"%s\" cannot be made: %s"), folder,
                cause);
    return NULL;
}

/* NULL where there is no such file. */
static char *identify(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

bool wp_batch_check_folder(const char *folder, GPtrArray *inputs, GError **error)
{
    g_autofree char *identity = identify(folder);
    for (guint i = 0; i < inputs->len; i++) {
        const char *input = inputs->pdata[i];
        g_autofree char *parent = g_path_get_dirname(input), *parents_identity = identify(parent);
        if (g_strcmp0(identity, parents_identity) == 0) {
            g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                        _("The folder \"%s\" holds the input \"%s\"; name another for the results"),
                        folder, input);
            return false;
        }
    }
    return true;
}

char *wp_batch_path_for_gimp(const char *path)
{
    /* The last name stays, since GIMP goes by its suffix. */
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real_parent = realpath(parent, NULL);
    return g_build_filename(real_parent ? real_parent : parent, name, NULL);
}

static void remember(GHashTable *files, const char *path, const char *input)
{
    char *identity = identify(path);
    if (identity)
        g_hash_table_insert(files, identity, g_strdup(input));
}

WpGuard *wp_guard_new(GPtrArray *inputs)
{
    WpGuard *guard = g_new(WpGuard, 1);
    guard->inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    guard->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < inputs->len; i++)
        remember(guard->inputs, inputs->pdata[i], inputs->pdata[i]);
    return guard;
}

void wp_guard_free(WpGuard *guard)
{
    g_hash_table_unref(guard->inputs);
    g_hash_table_unref(guard->results);
    g_free(guard);
}

void wp_guard_add_result(WpGuard *guard, const char *path, const char *input)
{
    remember(guard->results, path, input);
}

bool wp_guard_allows(const WpGuard *guard, const char *path, GError **error)
{
    g_autofree char *identity = identify(path);
    if (!identity)
        return true;
    const char *input = g_hash_table_lookup(guard->inputs, identity),
               *origin = g_hash_table_lookup(guard->results, identity);
    if (input)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("Writing \"%s\" would overwrite the input \"%s\""), path, input);
    else if (origin)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("Writing \"%s\" would overwrite the result of \"%s\""), path, origin);
    return !input && !origin;
}
