/* What the dialogs keep and copy: presets, and recipes as scripts. */
#include <glib/gstdio.h>

#include "core/recipe/stock-presets.h"
#include "ui/model/plain-words.h"
#include "ui/model/presets.h"
#include "ui/model/script.h"

static void remove_with_folder(void *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_remove(path);
    g_rmdir(folder);
    g_free(path);
}

/* Without contents, its folder does not exist either. Both go when the test ends. */
static const char *new_path(const char *contents)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    char *path = g_build_filename(folder, "blur.json", NULL);
    g_assert_true(contents ? g_file_set_contents(path, contents, -1, NULL) : g_rmdir(folder) == 0);
    g_test_queue_destroy(remove_with_folder, path);
    return path;
}

static void assert_holds(const char *path, const char *name, const char *recipe)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *got = wp_presets_get(path, name, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(got, ==, recipe);
}

static void test_presets(void)
{
    const char *odd = "[a]=\"b\"\\\n<ü>";
    const char *path = new_path(NULL);
    assert_holds(path, NULL, NULL);
    g_assert_true(wp_presets_set(path, "last", "blur sigma=1", NULL) &&
                  wp_presets_set(path, NULL, "blur sigma=2", NULL));
    g_assert_true(wp_presets_set(path, odd, "blur name=\"a \"\"b\"", NULL) &&
                  wp_presets_set(path, "gone", "blur", NULL));
    g_assert_true(wp_presets_set(path, "gone", NULL, NULL));
    assert_holds(path, "last", "blur sigma=1");
    assert_holds(path, NULL, "blur sigma=2");
    assert_holds(path, odd, "blur name=\"a \"\"b\"");
    g_auto(GStrv) names = wp_presets_list(path, NULL);
    g_assert_cmpstrv(names, ((const char *[]){odd, "last", NULL}));
}

static void test_version_1_opens_whole(void)
{
    const char *path = new_path("{\"version\": 1, \"last\": \"blur sigma=2.5\", \"presets\": "
                                "{\"Soft\": \"blur sigma=9\"}}");
    g_assert_true(wp_presets_set(path, "Other", "blur", NULL));
    assert_holds(path, NULL, "blur sigma=2.5");
    assert_holds(path, "Soft", "blur sigma=9");
}

static void test_unreadable_file_is_kept(void)
{
    static const char *const files[] = {
        "{\"version\": 2, \"presets\": {}}",     "{\"version\": 1, \"pres",         "[1]", "",
        "{\"version\": \"1\", \"presets\": {}}", "{\"version\": 1, \"presets\": 3}"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *path = new_path(files[i]);
        g_autofree char *after = NULL;
        g_autoptr(GError) error = NULL;
        g_assert_false(wp_presets_set(path, NULL, "blur", &error));
        g_assert_nonnull(strstr(error->message, i ? path : "newer Warpaint"));
        g_assert_true(g_file_get_contents(path, &after, NULL, NULL));
        g_assert_cmpstr(after, ==, files[i]);
    }
}

static void test_scripts(void)
{
    static const char *const cases[][3] = {
        {"blur", "blur", "3 \"\""},
        {"box-blur radius=2 radius-y=4 device=cpu", "box-blur", "2 \"radius-y=4 device=cpu\""},
        {"convolve kernel=\"file:C:\\a b\"", "convolve",
         "0 0 #() \"kernel=\\\"file:C:\\\\a b\\\"\""},
        {"fill seeds=1,2;3,4 threshold=7.5", "fill", "-1 -1 7.5 \"seeds=1,2;3,4\""},
        {"sobel gain=2 canny", "run", "\"sobel gain=2 canny\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(cases[i][0], NULL);
        g_autofree char *script = wp_recipe_to_script(recipe, 2);
        g_autofree char *wanted = g_strdup_printf(
            "(plug-in-warpaint-%s RUN-NONINTERACTIVE image drawable %s)", cases[i][1], cases[i][2]);
        g_assert_cmpstr(script, ==, wanted);
    }

    g_autoptr(WpRecipe) spaced = wp_recipe_parse("blur name=\"a b\"", NULL);
    g_autofree char *named = wp_recipe_to_script(spaced, 3);
    g_assert_cmpstr(named, ==,
                    "(plug-in-warpaint-run #:run-mode RUN-NONINTERACTIVE #:image image #:drawables "
                    "(vector drawable) #:recipe \"blur name=\\\"a b\\\"\")");

    g_autoptr(GString) text = g_string_new("sobel name=");
    for (int i = 0; i < 700; i++)
        g_string_append(text, "€");
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text->str, NULL);
    g_autofree char *script = wp_recipe_to_script(recipe, 2);
    g_assert_true(g_regex_match_simple(
        "drawable \\(string-append \"name=€{195}\"( \"€{200}\"){2} \"€{105}\"\\)\\)$", script, 0,
        0));
}

/* A dialog takes the names in these lists on trust. */
static void test_tables_serve_dialogs(void)
{
    for (const WpOp *const *each = wp_ops; *each; each++) {
        const WpOp *op = *each;
        g_autoptr(WpRecipe) starter = wp_recipe_starter(op);
        g_assert_nonnull(starter);
        g_assert_true(!op->arguments == !op->menu_label && !op->list == !op->list_label);
        for (const char *const *name = op->featured; name && *name; name++)
            g_assert_cmpint(wp_params_find(op->params, *name), >=, 0);
        for (const WpParam *param = op->params; param->name; param++) {
            g_auto(GStrv) words = g_strsplit_set(param->needs ? param->needs : "", "=,", -1);
            for (int i = 1; words[0] && words[i]; i++) {
                g_autofree char *setting = g_strconcat(words[0], "=", g_strchug(words[i]), NULL);
                g_autoptr(WpRecipe) needed = wp_recipe_for_op(op, NULL, setting, NULL);
                g_assert_nonnull(needed);
            }
            bool is_number = param->type == WP_PARAM_FLOAT || param->type == WP_PARAM_INT;
            g_assert_true(!is_number || (param->min <= param->slider_min &&
                                         param->slider_min < param->slider_max &&
                                         param->slider_max <= param->max));
        }
    }
}

static void test_every_dialog_has_a_preset(void)
{
    for (const WpOp *const *op = wp_ops; *op; op++) {
        int count = 0;
        for (const WpStockPreset *preset = wp_stock_presets; preset->name; preset++) {
            g_autoptr(WpRecipe) recipe = wp_recipe_parse(preset->recipe, NULL);
            count += recipe->steps->len == 1 && wp_recipe_step(recipe, 0)->op == *op;
        }
        g_assert_true(!(*op)->menu_label || (count > 0 && (*op)->group != WP_GROUP_NONE));
    }
}

static void test_plain_words(void)
{
    static const char *const cases[][2] = {
        {"max-lines allows more", "“Most lines” allows more"},
        {"it needs convert=yes, or use target=replace.",
         "it needs “Convert to RGB”, or use “Result: Replace the source”."},
        {"the layer \"target=layer\" has a well-known name", NULL},
        {"kernel=file:/tmp/max-lines: no such file", NULL},
    };
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("blur edge=mirror sigma=2.5 hough convolve", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = wp_in_plain_words(cases[i][0], recipe);
        g_assert_cmpstr(plain, ==, cases[i][1] ? cases[i][1] : cases[i][0]);
    }
    g_autofree char *given = wp_describe_values_of(wp_recipe_step(recipe, 0)),
                    *usual = wp_describe_values_of(wp_recipe_step(recipe, 1));
    g_assert_cmpstr(given, ==, "Size: 2.5 px · Border: Mirror");
    g_assert_cmpstr(usual, ==, "Most lines: 20");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/presets", test_presets);
    g_test_add_func("/settings/version-1-opens-whole", test_version_1_opens_whole);
    g_test_add_func("/settings/unreadable-file-is-kept", test_unreadable_file_is_kept);
    g_test_add_func("/settings/scripts", test_scripts);
    g_test_add_func("/settings/tables-serve-dialogs", test_tables_serve_dialogs);
    g_test_add_func("/settings/every-dialog-has-a-preset", test_every_dialog_has_a_preset);
    g_test_add_func("/settings/plain-words", test_plain_words);
    return g_test_run();
}
