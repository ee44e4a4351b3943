#include "files.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <glob.h>
#include <stdlib.h>

#include "core/base/error.h"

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
    wp_refuse(error, _("The folder \"%s\" cannot be made: %s"), folder, cause);
    return NULL;
}

bool wp_batch_check_folder(const char *folder, GPtrArray *inputs, GError **error)
{
    for (guint i = 0; i < inputs->len; i++) {
        const char *input = inputs->pdata[i];
        g_autofree char *parent = g_path_get_dirname(input);
        if (wp_is_same_file(folder, parent))
            return wp_refuse(
                error, _("The folder \"%s\" holds the input \"%s\"; name another for the results"),
                folder, input);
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
