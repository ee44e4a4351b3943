#include <locale.h>

#include "core/recipe/recipe.h"
#include "core/recipe/words.h"

static WpRecipe *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    WpRecipe *recipe = wp_recipe_parse(text, &error);
    g_assert_no_error(error);
    return recipe;
}

static void assert_steps(const WpRecipe *recipe, const char *wanted)
{
    g_autofree char *text = wp_recipe_steps_to_text(recipe);
    g_assert_cmpstr(text, ==, wanted);
}

static void assert_refused(const WpRecipe *recipe, const GError *error, const char *pattern)
{
    g_assert_null(recipe);
    g_assert_error(error, WP_ERROR, WP_ERROR_INPUT);
    if (!g_pattern_match_simple(pattern, error->message))
        g_test_fail_printf("'%s' does not match '%s'", error->message, pattern);
}

static void test_defaults(void)
{
    g_autoptr(WpRecipe) recipe = parse("blur box-blur sobel");
    assert_steps(recipe,
                 "blur sigma=3 sigma-y=3 inside=no edge=clamp space=linear missing=spread "
                 "box-blur radius=3 radius-y=3 edge=clamp space=linear missing=spread inside=no "
                 "sobel operator=sobel show=magnitude channels=each gain=1 sigma=0 "
                 "edge=clamp space=perceptual");
    static const char *const job[] = {"auto",  "auto", "auto", "drawable", "layer", "",
                                      "above", "auto", "no",   "",         "",      ""};
    for (size_t i = 0; i < G_N_ELEMENTS(job); i++) {
        g_autofree char *text = wp_value_to_text(&wp_job_params[i], &recipe->job.values[i]);
        g_assert_cmpstr(text, ==, job[i]);
    }
}

static void test_options_go_to_their_step_or_the_job(void)
{
    g_autoptr(WpRecipe) recipe =
        parse(" device=cuda:2\tblur sigma-y=+.5 sigma=1e1\r\nplace=below\u00a0blur sigma=-0 ");
    assert_steps(recipe,
                 "blur sigma=10 sigma-y=0.5 inside=no edge=clamp space=linear missing=spread "
                 "blur sigma=0 sigma-y=0 inside=no edge=clamp space=linear missing=spread");
    g_assert_cmpint(wp_options_int(&recipe->job, WP_JOB_DEVICE), ==, 2);
    g_assert_cmpint(wp_options_int(&recipe->job, WP_JOB_PLACE), ==, WP_PLACE_BELOW);
}

static void test_text_stays_text(void)
{
    static const char *const cases[][2] = {
        {"blur name=\"Sky #2\"", "Sky #2"},
        {"blur \"name=a b\"", "a b"},
        {"blur name=\"5\"\" disc\"", "5\" disc"},
        {"blur name=\"\"\"\"", "\""},
        {"blur name=C:\\new\\a=b;'c'%s<b>", "C:\\new\\a=b;'c'%s<b>"},
        {"blur name=Größe", "Größe"},
        {"blur name=\"\"", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpRecipe) recipe = parse(cases[i][0]);
        g_assert_cmpstr(recipe->job.values[WP_JOB_NAME].text, ==, cases[i][1]);
    }
    g_autoptr(WpRecipe) unsplit =
        wp_recipe_from_words(NULL, (const char *const[]){"blur", "name=a \"b", NULL}, NULL);
    g_assert_cmpstr(unsplit->job.values[WP_JOB_NAME].text, ==, "a \"b");
}

static void test_quoting_round_trips(void)
{
    static const char *const pieces[] = {"\"", " ", "\n", "\u00a0", "a", "=", "\\", "é"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) word = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 0, 6); n > 0; n--)
            g_string_append(word, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autoptr(GString) text = g_string_new(NULL);
        wp_words_append_quoted(text, word->str);
        g_auto(GStrv) words = wp_words_split(text->str, NULL);
        g_assert_cmpstrv(words, ((const char *const[]){word->str, NULL}));
    }
}

static void test_errors_name_the_word_and_what_is_allowed(void)
{
    static const char *const cases[][2] = {
        {"", "*no step*blur, *box-blur, *convolve, *stars*"},
        {"blurr", "blurr: unknown step*blur, *canny, *fill, *flatten, *hough, *sobel*"},
        {"blur sigma 3", "sigma: *key=value*"},
        {"blur radius=3", "radius=3: unknown option*sigma, sigma-y*device*"},
        {"blur =3", "=3: unknown option*"},
        {"sigma=3 blur", "sigma=3: *follow its name*"},
        {"blur sigma=nan", "sigma=nan: *from 0 to 1500"},
        {"blur sigma=inf", "sigma=inf: *from 0 to 1500"},
        {"blur sigma=-1", "sigma=-1: *from 0 to 1500"},
        {"blur sigma=1500.1", "sigma=1500.1: *from 0 to 1500"},
        {"blur sigma=", "sigma=: *from 0 to 1500"},
        {"blur sigma=3px", "sigma=3px: *"},
        {"blur sigma=auto", "sigma=auto: *"},
        {"blur sigma=1,5", "sigma=1,5: *decimal point"},
        {"blur sigma=1 sigma=1", "*sigma is given twice"},
        {"blur device=cpu sobel device=cpu", "*device is given twice"},
        {"blur mute=no mute=yes sobel", "mute=yes: mute is given twice"},
        {"box-blur radius=2.5", "radius=2.5: *whole number from 0 to 5000"},
        {"blur inside=true", "inside=true: *no or yes"},
        {"blur edge=reflect", "edge=reflect: *clamp, mirror, wrap or zero"},
        {"blur device=gpu", "device=gpu: *auto, cpu, cuda or cuda:N"},
        {"blur device=cuda:-1", "device=cuda:-1: *"},
        {"blur memory=0", "memory=0: *auto, a whole number from 1*"},
        {"blur name=\"open end", "name=\"open end: *quote*"},
        {"blur name=\xff", "*UTF-8*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(cases[i][0], &error);
        assert_refused(recipe, error, cases[i][1]);
    }
}

static void test_procedure_arguments(void)
{
    const WpOp *blur = wp_op_find("blur");
    g_autoptr(WpRecipe) recipe = wp_recipe_for_op(blur, (double[]){0.1}, "", NULL);
    assert_steps(recipe,
                 "blur sigma=0.1 sigma-y=0.1 inside=no edge=clamp space=linear missing=spread");

    static const struct {
        double sigma;
        const char *options, *pattern;
    } cases[] = {{NAN, "", "sigma=nan: *"},
                 {2, "sigma=3", "*sigma is given twice"},
                 {2, "sobel", "sobel: *plug-in-warpaint-run"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WpRecipe) bad = wp_recipe_for_op(blur, &cases[i].sigma, cases[i].options, &error);
        assert_refused(bad, error, cases[i].pattern);
    }
}

static void test_stored_form(void)
{
    g_autoptr(WpRecipe) recipe = parse("box-blur radius=7 report=secret.json");
    g_autofree char *stored = wp_recipe_to_stored(recipe);
    g_assert_cmpstr(
        stored, ==,
        "{\"version\":1,\"recipe\":"
        "\"box-blur radius=7 radius-y=7 edge=clamp space=linear missing=spread inside=no\"}");
}

static void test_decimal_comma_locale(void)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        g_test_skip("The locale de_DE.UTF-8 is not installed");
        return;
    }
    g_autoptr(WpRecipe) recipe = parse("blur sigma=1.5");
    assert_steps(recipe,
                 "blur sigma=1.5 sigma-y=1.5 inside=no edge=clamp space=linear missing=spread");
    g_assert_nonnull(setlocale(LC_NUMERIC, "C"));
}

static void check_table(const WpParam *params)
{
    for (const WpParam *param = params; param->name; param++) {
        g_assert_true(param->label && param->help);
        g_assert_cmpfloat(param->slider_min, >=, param->min);
        g_assert_cmpfloat(param->slider_max, <=, param->max);
        g_assert_true(param->fallback || param->follows || param->type == WP_PARAM_TEXT ||
                      param->type >= WP_PARAM_KERNEL);
        WpOptions options;
        wp_options_init(&options, params);
        if (param->fallback)
            g_assert_true(wp_options_set(&options, (int)(param - params), param->fallback, NULL));
        wp_options_clear(&options);
    }
}

static void test_tables_are_sound(void)
{
    check_table(wp_job_params);
    for (const WpOp *const *op = wp_ops; *op; op++) {
        check_table((*op)->params);
        for (const WpParam *param = wp_job_params; param->name; param++)
            g_assert_cmpint(wp_params_find((*op)->params, param->name), ==, -1);
        for (const char *const *name = (*op)->arguments; name && *name; name++)
            g_assert_cmpint(wp_params_find((*op)->params, *name), >=, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recipe/defaults", test_defaults);
    g_test_add_func("/recipe/owners", test_options_go_to_their_step_or_the_job);
    g_test_add_func("/recipe/text-stays-text", test_text_stays_text);
    g_test_add_func("/recipe/quoting-round-trips", test_quoting_round_trips);
    g_test_add_func("/recipe/errors", test_errors_name_the_word_and_what_is_allowed);
    g_test_add_func("/recipe/procedure-arguments", test_procedure_arguments);
    g_test_add_func("/recipe/stored-form", test_stored_form);
    g_test_add_func("/recipe/decimal-comma-locale", test_decimal_comma_locale);
    g_test_add_func("/recipe/tables-are-sound", test_tables_are_sound);
    return g_test_run();
}
