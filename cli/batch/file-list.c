#include "file-list.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/report/report.h"

static void clear_item(void *data)
{
    WpItem *item = data;
    g_free(item->input);
    g_free(item->output);
    g_clear_error(&item->fault);
}

void wp_file_list_free(WpFileList *list)
{
    g_array_unref(list->items);
    g_clear_pointer(&list->guard, wp_overwrite_guard_free);
    wp_recipe_free(list->measuring);
    g_free(list);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void list_folder(const char *path, GPtrArray *pictures, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return;
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *unpacked = wp_path_unpacked_name(name),
                        *file = g_build_filename(path, name, NULL);
        if (*name != '.' && wp_file_format_of_name(unpacked) &&
            !g_file_test(file, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(pictures, g_steal_pointer(&file));
    }
    g_ptr_array_sort(pictures, compare_paths);
    if (pictures->len == 0)
        wp_refuse(error, _("The folder holds no PNG, JPEG, TIFF, WebP or FITS file"));
}

/* A path that comes twice, as from overlapping patterns, counts once. */
static void add_inputs(WpFileList *list, char **paths)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *paths; paths++) {
        g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
        GError *fault = NULL;
        if (g_file_test(*paths, G_FILE_TEST_IS_DIR))
            list_folder(*paths, files, &fault);
        else
            g_ptr_array_add(files, g_strdup(*paths));
        if (fault)
            g_array_append_vals(list->items, &(WpItem){g_strdup(*paths), .fault = fault}, 1);
        for (guint i = 0; i < files->len; i++)
            if (g_hash_table_add(seen, g_strdup(files->pdata[i])))
                g_array_append_vals(list->items, &(WpItem){.input = g_strdup(files->pdata[i])}, 1);
    }
}

static WpOverwriteGuard *guard_inputs(const WpFileList *list, const WpRecipe *recipe)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < list->items->len; i++)
        g_ptr_array_add(paths, wp_file_list_item(list, i)->input);
    wp_request_list_files(recipe, paths);
    return wp_overwrite_guard_new(paths);
}

static bool is_printed(const char *path)
{
    return g_strcmp0(path, WP_STANDARD_OUTPUT) == 0;
}

static bool names_folder(const char *output, guint inputs)
{
    if (is_printed(output))
        return false;
    return g_file_test(output, G_FILE_TEST_IS_DIR) || !wp_path_suffix(output) ||
           (inputs > 1 && !wp_file_format_of_name(output));
}

static const char *find_fault_of_file(const WpArguments *arguments, guint inputs)
{
    const WpFileFormat *format = wp_file_format_of_name(arguments->output);
    if (inputs > 1)
        return _("several inputs need a folder, not one file");
    if (is_printed(arguments->output))
        return !arguments->format      ? _("the standard output needs --format")
               : isatty(STDOUT_FILENO) ? _("the standard output is a terminal; pipe or redirect it")
                                       : NULL;
    if (!format)
        return _("end a file in .png, .jpg, .tif, .webp or .fits, or a folder in /");
    if (arguments->format && arguments->format != format)
        return _("--format names another format than this ending");
    return NULL;
}

static bool refuse_output(const char *output, const char *cause, GError **error)
{
    return wp_refuse(error, "-o %s: %s", output, cause);
}

static bool prepare_output(const WpArguments *arguments, guint inputs, GError **error)
{
    const char *output = arguments->output;
    bool is_folder = names_folder(output, inputs);
    const char *cause = is_folder ? NULL : find_fault_of_file(arguments, inputs);
    g_autofree char *folder = is_folder ? g_strdup(output) : g_path_get_dirname(output);
    if (!cause && g_mkdir_with_parents(folder, 0777) != 0)
        cause = g_strerror(errno);
    return !cause || refuse_output(output, cause, error);
}

/* An unknown ending stays in the name, since it may be what tells two inputs apart. */
static char *name_in_folder(const WpArguments *arguments, const char *input)
{
    g_autofree char *name = wp_path_unpacked_name(input);
    const WpFileFormat *own = wp_file_format_of_name(name);
    const WpFileFormat *wanted = arguments->format ? arguments->format : own;
    if (own && own == wanted)
        return g_build_filename(arguments->output, name, NULL);
    if (own)
        *strrchr(name, '.') = '\0';
    wanted = wanted ? wanted : &wp_file_formats[WP_FILE_TIFF];
    g_autofree char *renamed = g_strconcat(name, ".", wanted->suffixes[0], NULL);
    return g_build_filename(arguments->output, renamed, NULL);
}

/* `claims` maps the outputs so far to their inputs. */
static void claim_output(const WpFileList *list, WpItem *item, const WpArguments *arguments,
                         GHashTable *claims)
{
    g_autofree char *end = wp_path_follow_links(item->output), *existing = realpath(end, NULL);
    const char *place = existing ? existing : end;
    const char *rival = g_hash_table_lookup(claims, place);
    bool is_in_place = wp_is_same_file(item->input, item->output);
    item->format = wp_file_format_of_name(item->output);
    item->replaces_input = is_in_place && arguments->overwrites;
    if (rival)
        wp_overwrite_guard_refuse_result(item->output, rival, &item->fault);
    else if (!wp_request_check_format(arguments, item->format, &item->fault))
        return;
    else if (is_in_place && !item->replaces_input)
        wp_refuse(&item->fault, _("The result would overwrite the input; --overwrite allows that"));
    else if (item->replaces_input ||
             wp_overwrite_guard_allows(list->guard, item->output, &item->fault))
        g_hash_table_insert(claims, g_strdup(place), item->input);
    item->is_skipped = !item->fault && existing && arguments->skips_existing &&
                       g_file_test(existing, G_FILE_TEST_IS_REGULAR);
    if (!item->fault && !item->is_skipped)
        wp_path_check_savable(item->output, &item->fault);
}

static void name_outputs(const WpFileList *list, const WpArguments *arguments)
{
    g_autoptr(GHashTable) claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool is_folder = names_folder(arguments->output, list->items->len);
    for (guint i = 0; i < list->items->len; i++) {
        WpItem *item = wp_file_list_item(list, i);
        if (item->fault)
            continue;
        item->output =
            is_folder ? name_in_folder(arguments, item->input) : g_strdup(arguments->output);
        if (is_printed(item->output))
            item->format = arguments->format;
        else
            claim_output(list, item, arguments, claims);
    }
}

/* What would fail every file, or would silently pass over every one. */
static bool check_outputs(const WpFileList *list, const WpArguments *arguments, GError **error)
{
    const char *output = arguments->output;
    g_autofree char *folder =
        names_folder(output, list->items->len) ? g_strdup(output) : g_path_get_dirname(output);
    bool has_work = false, skips_all = true;
    for (guint i = 0; i < list->items->len; i++) {
        const WpItem *item = wp_file_list_item(list, i);
        if (item->replaces_input && item->is_skipped)
            return wp_refuse(error, _("With --overwrite a result has its input's name, so "
                                      "--skip-existing would pass over it unfiltered"));
        has_work |= !item->fault && !item->is_skipped;
        skips_all &= item->is_skipped;
    }
    return has_work || skips_all || g_access(folder, W_OK | X_OK) == 0 ||
           refuse_output(output, g_strerror(errno), error);
}

static bool check_report(const WpFileList *list, const WpRecipe *recipe, GError **error)
{
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    return !path || is_printed(path) ||
           (wp_report_check_path(recipe, error) &&
            wp_overwrite_guard_allows(list->guard, path, error));
}

static bool check_regions(const WpFileList *list, const WpArguments *arguments,
                          const WpRecipe *recipe, GError **error)
{
    const char *path = arguments->regions, *report = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    if (list->items->len > 1 || arguments->takes_all_pages)
        return wp_refuse(error, _("--regions takes one image, since DS9 lays them all on one"));
    g_autofree char *own = g_canonicalize_filename(path, NULL),
                    *other = report ? g_canonicalize_filename(report, NULL) : NULL;
    if (report && (g_str_equal(own, other) || wp_is_same_file(path, report)))
        return wp_refuse(error, _("--regions needs a file of its own, such as stars.reg"));
    return wp_path_check_savable(path, error) &&
           wp_overwrite_guard_allows(list->guard, path, error);
}

/* An earlier report may be missing, or be of another recipe, so nothing is taken from one. */
static WpRecipe *recipe_for_skipped(const WpArguments *arguments, const WpRecipe *recipe)
{
    bool finds = false;
    for (guint i = 0; i < recipe->steps->len; i++)
        finds |= wp_recipe_step(recipe, i)->op->list || *wp_recipe_step(recipe, i)->op->numbers;
    if (!finds || !wp_request_wants_findings(arguments, recipe))
        return NULL;
    WpRecipe *measuring = wp_recipe_copy(recipe);
    wp_options_change(&measuring->job, WP_JOB_TARGET, "none", NULL);
    wp_options_change(&measuring->job, WP_JOB_INTO, NULL, NULL);
    return measuring;
}

WpFileList *wp_file_list_new(const WpArguments *arguments, const WpRecipe *recipe, GError **error)
{
    g_autoptr(WpFileList) list = g_new0(WpFileList, 1);
    list->items = g_array_new(FALSE, FALSE, sizeof(WpItem));
    g_array_set_clear_func(list->items, clear_item);
    add_inputs(list, arguments->inputs);
    list->guard = guard_inputs(list, recipe);
    if (arguments->output) {
        if (!prepare_output(arguments, list->items->len, error))
            return NULL;
        name_outputs(list, arguments);
        if (!check_outputs(list, arguments, error))
            return NULL;
    }
    list->measuring = recipe_for_skipped(arguments, recipe);
    for (guint i = 0; i < list->items->len; i++) {
        WpItem *item = wp_file_list_item(list, i);
        item->is_read = !item->fault && (!item->is_skipped || list->measuring);
    }
    return check_report(list, recipe, error) && check_regions(list, arguments, recipe, error)
               ? g_steal_pointer(&list)
               : NULL;
}

WpAtomicFile *wp_item_new_file(const WpItem *item, GError **error)
{
    return is_printed(item->output) ? wp_atomic_file_new_printed(error)
                                    : wp_atomic_file_new(item->output, error);
}

/* Two names can still be one file, as where a disk ignores case. */
bool wp_file_list_publish(WpFileList *list, WpItem *item, WpAtomicFile *file, GError **error)
{
    if (is_printed(item->output))
        return wp_atomic_file_commit(file, error);
    if (!wp_atomic_file_close(file, error))
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&list->lock);
    if (list->is_closed)
        wp_file_list_refuse_stopped(error);
    else if (item->replaces_input || wp_overwrite_guard_allows(list->guard, item->output, error))
        item->is_published = wp_atomic_file_commit(file, error);
    if (item->is_published)
        wp_overwrite_guard_add_result(list->guard, item->output, item->input);
    return item->is_published;
}

void wp_file_list_close(WpFileList *list)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&list->lock);
    list->is_closed = true;
}

void wp_file_list_refuse_stopped(GError **error)
{
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED,
                        _("The command was stopped before this file was done"));
}
