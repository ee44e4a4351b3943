/* Reading kernels: files as people save them, inline text, shapes, layers and arrays. */
#include <glib/gstdio.h>
#include <locale.h>

#include "tests/support/devices.h"

static void assert_weights(const WpKernel *kernel, int width, int height, const double *weights)
{
    g_assert_nonnull(kernel);
    g_assert_cmpint(kernel->width, ==, width);
    g_assert_cmpint(kernel->height, ==, height);
    for (int i = 0; i < width * height; i++)
        g_assert_cmpfloat(kernel->weights[i], ==, weights[i]);
}

static void assert_error_like(const GError *error, const char *input, const char *pattern)
{
    if (!error || !g_pattern_match_simple(pattern, error->message))
        g_test_fail_printf("%.80s gives \"%s\", not \"%s\"", input, error ? error->message : "",
                           pattern);
}

static void test_files_as_people_save_them(void)
{
    static const char *const files[] = {
        "0.5 1 -2\n3 0 0.25\n",
        "0.5\t1\t-2\t\n3\t0\t0.25\t\n\t\t\n",
        "0.5,1,-2\r\n3,0,0.25",
        "0.5, 1 , -2,\r3, 0, 0.25,\r",
        "0,5;1;-2\n3;0;0,25\n;;\n",
        "0.5; 1; -2\n3; 0; 0.25\n",
        "0,5\t1\t-2\n3\t0\t0,25\n",
        "0,5 1 -2\n3 0 0,25\n",
        "\"0,5\",\"1\",\"-2\"\n\"3\",\"0\",\"0,25\"\n",
        "\ufeff0.5,1,-2\n3,0,0.25\n",
        "\n#ONE\n  % two\n// three\n   0.5   1  -2 # four\n\n3 0 0.25#five\n\n# 1 2 3\n",
        "My 3 by 2 kernel\n0.5 1 -2\n3 0 0.25\n",
        "sep=;\nSch\xe4rfen, stark;;\na;b;c\n0,5;1;-2\n3;0;0,25\n",
        "3x2 kernel\n0.5 1 -2\n3 0 0.25\n",
        "CONV NORM\n# 3x2 mask with FWHM = 2.5 pixels.\n0.5 1 -2\n3 0 0.25\n",
        "5e-1 +1.0E+00 -2.\n3 -0 .25\n",
        "5,0E-01;1;-2\n3;0;2,5e-1\n",
        "1/2 1 \u22122\n3\u00a00 1/4\n",
        "0.5 1 -2;\n3 0 0.25;\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WpKernel) kernel = wp_kernel_read_table(files[i], strlen(files[i]), &error);
        g_assert_no_error(error);
        assert_weights(kernel, 3, 2, (double[]){0.5, 1, -2, 3, 0, 0.25});
    }
}

static void test_commas_that_are_clear(void)
{
    static const struct {
        const char *file;
        double weights[4];
    } cases[] = {{"1,2\n3,4", {1, 2, 3, 4}},
                 {"0, 1\n0, 2", {0, 1, 0, 2}},
                 {"1,000;2\n3;4", {1, 2, 3, 4}},
                 {"1,125 0,5\n3 4", {1.125, 0.5, 3, 4}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpKernel) kernel =
            wp_kernel_read_table(cases[i].file, strlen(cases[i].file), NULL);
        assert_weights(kernel, 2, 2, cases[i].weights);
    }
}

static void test_bad_files_name_the_line(void)
{
    static const char *const cases[][2] = {
        {"", "line 1: the kernel is empty"},
        {"# a\n\n", "line 2: the kernel is empty"},
        {"CONV NORM\n", "line 1: \"CONV\" is not a number, and no row*"},
        {"1 2 3\r\n\r\n4 5\r\n", "line 3: the row has a width of 2, but line 1 has 3"},
        {"1 2\n3 four\n", "line 2: \"four\" is not a number"},
        {"1 2\n3 4\nend\n", "line 3: \"end\" is not a number"},
        {"1 2\n3 4%\n", "line 2: \"4%\" is not a number"},
        {"1 2\n3 0x10\n", "line 2: \"0x10\" is not a number"},
        {"1,2,#DIV/0!\n3,4,#DIV/0!\n", "line 1: \"#DIV/0!\" is not a number*"},
        {"#N/A,2,1\n2,4,2\n", "line 1: \"#N/A\" is not a number*"},
        {"1;2\n#WERT!;4\n", "line 2: \"#WERT!\" is not a number"},
        {"about 1,2,1\n2,4,2\n", "line 1: \"about\" is not a number*"},
        {"row 1: 1 2 1\n2 4 2\n", "line 1: \"row\" is not a number*"},
        {"l 2 1\n2 4 2\n", "line 1: \"l\" is not a number. If this line is a title*"},
        {"[1 2 1]\n[2 4 2]\n", "line 1: \"[1\" is not a number*"},
        {"nan nan\n1 2\n", "line 1: \"nan\" is not a number from*"},
        {"1 2\n3 -inf\n", "line 2: \"-inf\" is not a number from*"},
        {"1 2\n3 1e31\n", "line 2: \"1e31\" is not a number from -1e30 to 1e30"},
        {"1 2\n3 1/0\n", "line 2: \"1/0\" is not a number from*"},
        {"1,2,3\n4,,6\n", "line 2: cell 2 is empty*"},
        {"1\t\t\n\t1\t\n\t\t1\n", "line 2: the tabs differ*"},
        {"0,25\n0,5\n0,25\n", "line 1: \"0,25\" could be one number or two*"},
        {"1,05\n2,5\n", "line 1: \"1,05\" could be one number or two*"},
        {"1\t1,000\n2\t2,500\n", "line 1: the comma in \"1,000\" could mark decimals or thous*"},
        {"1.000;2\n0,5;3\n", "line 2: \"0,5\" has a decimal comma, but \"1.000\" on line 1*"},
        {"0 0\n0 0\n", "every weight is 0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(wp_kernel_read_table(cases[i][0], strlen(cases[i][0]), &error));
        assert_error_like(error, cases[i][0], cases[i][1]);
    }

    g_autoptr(GError) error = NULL;
    g_assert_null(wp_kernel_read_table("\xff\xfe"
                                       "1\0 \0"
                                       "2\0",
                                       8, &error));
    assert_error_like(error, "UTF-16", "line 1: this is not plain text; save it as UTF-8");
}

static void check_repeated(const char *part, int count, const char *problem)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append(text, part);
    g_autoptr(GError) error = NULL;
    g_autoptr(WpKernel) kernel = wp_kernel_read_table(text->str, text->len, &error);
    if (problem)
        assert_error_like(error, part, problem);
    else
        g_assert_cmpint(kernel->width * kernel->height, ==, count);
}

static void test_limits(void)
{
    check_repeated("1 ", 4095, NULL);
    check_repeated("1\n", 4095, NULL);
    check_repeated("1 ", 4096, "line 1: 4096 values, but a row holds at most 4095");
    check_repeated("1\n", 4096, "line 4096: a kernel has at most 4095 rows");
    check_repeated("1 ", 1 << 20, "line 1: too long*");
    check_repeated("some prose\n", 1000, "line 33: \"some\" is not a number");
}

static void test_bad_options_say_why(void)
{
    static const char *const cases[][2] = {
        {"convolve", "convolve needs a kernel*"},
        {"convolve kernel=1,2;3", "kernel=1,2;3: row 2: the row has a width of 1, but row 1 has 2"},
        {"convolve kernel=\"0,5 1\"", "*row 1: \"0,5\" is not a number"},
        {"convolve kernel=blob", "kernel=blob: a kernel is rows such as *disc:RADIUS*layer:NAME"},
        {"convolve kernel=/tmp/k.txt", "*file:PATH*"},
        {"convolve kernel=disc", "*write it as disc:RADIUS, with RADIUS from 0 to 2047"},
        {"convolve kernel=disc:2048", "*write it as disc:RADIUS*"},
        {"convolve kernel=gaussian:1,5", "*write it as gaussian:SIGMA*"},
        {"convolve kernel=gaussian:nan", "*write it as gaussian:SIGMA*"},
        {"convolve kernel=motion:9", "*motion:LENGTH,ANGLE, with LENGTH from 0 to 4000 and ANGLE*"},
        {"convolve kernel=sharpen:2", "*write it as sharpen"},
        {"convolve kernel=file:/nonexistent", "kernel=file:/nonexistent: there is no such file"},
        {"convolve kernel=file:/dev/zero", "*not an ordinary file"},
        {"convolve kernel=layer:PSF", "kernel=layer:PSF: there are no layers here"},
        {"convolve kernel=disc:3 method=separable", "method=separable: this kernel is not*"},
        {"stars kernel=-1,0", "*needs a positive weight"},
        {"stars color=red", "color=red: color must be #rrggbb or #rrggbbaa"},
        {"stars color=#ff00000", "*#rrggbb*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(cases[i][0], &error);
        g_assert_false(recipe && wp_recipe_prepare(recipe, NULL, &error));
        assert_error_like(error, cases[i][0], cases[i][1]);
    }
}

static double weight_at(const WpKernel *kernel, int x, int y)
{
    return kernel->weights[(y + kernel->height / 2) * kernel->width + x + kernel->width / 2];
}

static void test_shapes(void)
{
    static const struct {
        const char *text;
        int width, height;
        double sum;
        bool rank_one;
        int x, y;
        double share; /* of the centre's weight, at (x, y) */
    } cases[] = {
        {"gaussian:2", 17, 17, 1, true, 2, 0, 0.60653066},
        {"gaussian:0", 1, 1, 1, true, 0, 0, 1},
        {"disc:0", 1, 1, 1, true, 0, 0, 1},
        {"disc:5", 11, 11, 1, false, 3, -4, 0.5},
        {"disc:2.5", 5, 5, 1, false, 2, 0, 1},
        {"motion:9,0", 9, 1, 1, true, -4, 0, 1},
        {"motion:10,-90", 1, 11, 1, true, 0, 5, 0.5},
        {"motion:0,0", 1, 1, 1, true, 0, 0, 1},
        {"motion:20,45", 17, 17, 1, false, 6, 6, 1},
        {"motion:20,45", 17, 17, 1, false, 6, -6, 0},
        {"mexican-hat:2", 21, 21, 0, false, 4, 0, -0.13533528},
        {"mexican-hat:0.25", 5, 5, 0, false, 0, 0, 1},
        {"sharpen", 3, 3, 1, false, 1, 0, -0.2},
        {"emboss", 3, 3, 1, false, 1, 1, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpKernel) kernel = wp_kernel_load(cases[i].text, NULL, NULL);
        g_assert_cmpint(kernel->width, ==, cases[i].width);
        g_assert_cmpint(kernel->height, ==, cases[i].height);
        g_assert_cmpfloat_with_epsilon(kernel->sum, cases[i].sum, 1e-9);
        g_assert_cmpint(kernel->row != NULL, ==, cases[i].rank_one);
        g_assert_cmpfloat_with_epsilon(weight_at(kernel, cases[i].x, cases[i].y) /
                                           weight_at(kernel, 0, 0),
                                       cases[i].share, 1e-5);
    }
}

static void test_rank_one(void)
{
    static const char *const products[] = {"1,0,-1;2,0,-2;1,0,-1", "0,0;0,3", "1;-2;5",
                                           "0.333333,1;1,3"};
    static const char *const others[] = {"1,0;0,1", "1,2,1;2,4.001,2;1,2,1"};
    for (size_t i = 0; i < G_N_ELEMENTS(products); i++) {
        g_autoptr(WpKernel) kernel = wp_kernel_load(products[i], NULL, NULL);
        for (int at = 0; at < kernel->width * kernel->height; at++)
            g_assert_cmpfloat_with_epsilon(kernel->row[at % kernel->width] *
                                               kernel->column[at / kernel->width],
                                           kernel->weights[at], 1e-6);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        g_autoptr(WpKernel) kernel = wp_kernel_load(others[i], NULL, NULL);
        g_assert_null(kernel->row);
    }
}

static WpImage *paint_layer(const char *name, G_GNUC_UNUSED void *data,
                            G_GNUC_UNUSED GError **error)
{
    g_assert_cmpstr(name, ==, "a:b #1");
    WpImage *image =
        image_filled(3, 1, format_of(WP_FLOAT, WP_PERCEPTUAL, 4), (Color){{1, 1, 1, 0}});
    sample_set(image, 0, 0, (Color){{0.5, 0.5, 0.5, 0.5}});
    sample_set(image, 1, 0, (Color){{-2, -2, -2, 1}});
    return image;
}

static void test_layer_gives_brightness_times_alpha(void)
{
    g_autoptr(WpKernel) kernel =
        wp_kernel_load("layer:a:b #1", &(WpFrontEnd){.find_kernel = paint_layer}, NULL);
    assert_weights(kernel, 3, 1, (double[]){0.25, -2, 0});
}

static void test_array_survives_the_stored_recipe(void)
{
    const double weights[] = {0.1, 1.0 / 3, -1e-20, 0.1f, 0, 7};
    g_autoptr(WpRecipe) recipe = wp_recipe_for_op(wp_op_find("convolve"), NULL, "", NULL);
    g_assert_true(wp_recipe_set_kernel(recipe, 2, 6, weights, NULL));
    g_autofree char *text = wp_recipe_steps_to_text(recipe);
    g_autoptr(WpRecipe) again = wp_recipe_parse(text, NULL);
    g_assert_true(wp_recipe_prepare(again, NULL, NULL));
    assert_weights(wp_recipe_step(again, 0)->options.values[0].kernel, 2, 3, weights);
}

static void test_file_in_a_german_locale(void)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        g_test_skip("There is no German locale");
        return;
    }
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "Schärfe #1.csv", NULL);
    g_autofree char *option = g_strconcat("file:", path, NULL);
    g_assert_true(g_file_set_contents(path, "0.5,1.25\n", -1, NULL));
    g_autoptr(WpKernel) kernel = wp_kernel_load(option, NULL, NULL);
    g_autofree char *text = wp_kernel_to_text(kernel);
    g_assert_nonnull(setlocale(LC_NUMERIC, "C"));
    g_assert_cmpstr(text, ==, "0.5,1.25");

    g_autoptr(GError) error = NULL;
    g_assert_true(g_file_set_contents(path, "", -1, NULL));
    g_assert_null(wp_kernel_load(option, NULL, &error));
    assert_error_like(error, option, "line 1: the kernel is empty");
    g_remove(path);
    g_rmdir(folder);
}

static void test_sextractor_files(void)
{
    static const struct {
        const char *name;
        int side;
        bool rank_one;
    } files[] = {{"stars/default.conv", 3, true},
                 {"kernels/gauss_2.5_5x5.conv", 5, true},
                 {"kernels/tophat_4.0_5x5.conv", 5, false},
                 {"kernels/mexhat_3.0_9x9.conv", 9, false}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = find_real_file(files[i].name);
        if (!path)
            return;
        g_autofree char *option = g_strconcat("file:", path, NULL);
        g_autoptr(WpKernel) kernel = wp_kernel_load(option, NULL, NULL);
        g_assert_cmpint(kernel->width, ==, files[i].side);
        g_assert_cmpint(kernel->height, ==, files[i].side);
        g_assert_cmpint(kernel->row != NULL, ==, files[i].rank_one);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/kernel/files", test_files_as_people_save_them);
    g_test_add_func("/kernel/clear-commas", test_commas_that_are_clear);
    g_test_add_func("/kernel/bad-files", test_bad_files_name_the_line);
    g_test_add_func("/kernel/limits", test_limits);
    g_test_add_func("/kernel/bad-options", test_bad_options_say_why);
    g_test_add_func("/kernel/shapes", test_shapes);
    g_test_add_func("/kernel/rank-one", test_rank_one);
    g_test_add_func("/kernel/layer", test_layer_gives_brightness_times_alpha);
    g_test_add_func("/kernel/array", test_array_survives_the_stored_recipe);
    g_test_add_func("/kernel/german-locale", test_file_in_a_german_locale);
    g_test_add_func("/kernel/sextractor", test_sextractor_files);
    return g_test_run();
}
