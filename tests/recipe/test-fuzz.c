/* Seeded properties of the two parsers. With `-m thorough` it takes a hundred times the rounds from
 * GTest's own seed, which a failure prints. */
#include "tests/support/devices.h"

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

static GRand *start(int *rounds)
{
    *rounds *= g_test_thorough() ? 100 : 1;
    return g_rand_new_with_seed(g_test_thorough() ? g_test_rand_int() : 1);
}

static void append_number(GString *text, GRand *random, double value, bool decimal_comma)
{
    static const char *const formats[] = {"%.17g", "%.6f", "%.9e", "%+.8E"};
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(number, sizeof number, PICK(random, formats), value);
    g_string_append(text, decimal_comma ? g_strdelimit(number, ".", ',') : number);
}

/* Sixteenths print exactly in every format. */
static GString *write_table(GRand *random, int width, int height, double *weights)
{
    static const char *const separators[] = {" ", "   ", "\t", ", ", " , ", ";", "; "};
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static const char *const heads[] = {"", "CONV NORM", "# 1 2 3", "My kernel, from 3 May"};
    static const char *const fillers[] = {"", "  ", "# 4;5,6"};
    const char *separator = PICK(random, separators), *ending = PICK(random, endings);
    bool decimal_comma = *separator == ';' && width > 1 && g_rand_boolean(random);

    GString *text = g_string_new(g_rand_boolean(random) ? "\ufeff" : "");
    g_string_append(text, PICK(random, heads));
    for (int i = 0; i < width * height; i++) {
        if (i % width == 0 && g_rand_int_range(random, 0, 4) == 0)
            g_string_append_printf(text, "%s%s", ending, PICK(random, fillers));
        g_string_append(text, i % width ? separator : ending);
        weights[i] = i ? g_rand_int_range(random, -999, 999) / 16.0 : 1;
        append_number(text, random, weights[i], decimal_comma);
    }
    return g_string_append(text, g_rand_boolean(random) ? ending : "");
}

static void test_any_spelling_reads_back(void)
{
    int rounds = 3000;
    g_autoptr(GRand) random = start(&rounds);
    while (rounds--) {
        double weights[36];
        int width = g_rand_int_range(random, 1, 7), height = g_rand_int_range(random, 1, 7);
        g_autoptr(GString) text = write_table(random, width, height, weights);
        g_autoptr(GError) error = NULL;
        g_autoptr(WpKernel) kernel = wp_kernel_read_table(text->str, text->len, &error);
        g_assert_no_error(error);
        g_assert_cmpint(kernel->width, ==, width);
        g_assert_cmpmem(kernel->weights, sizeof(double) * width * kernel->height, weights,
                        sizeof(double) * width * height);
    }
}

static void mutate(GString *text, GRand *random)
{
    static const char *const pieces[] = {",",   ";", "\"", "\"\"", " ", "\t",    "\n",    "\r", "#",
                                         "=",   "-", ".",  "e",    "/", ":",     "nan",   "0",  "9",
                                         "inf", "%", "\1", "\xe2", "é", "1e400", "\u2212"};
    for (int edits = g_rand_int_range(random, 1, 6); edits > 0; edits--) {
        int at = g_rand_int_range(random, 0, (int)text->len + 1),
            how = g_rand_int_range(random, 0, 8);
        if (how < 4)
            g_string_insert(text, at, PICK(random, pieces));
        else if (how == 4)
            g_string_insert_c(text, at, (char)g_rand_int(random));
        else
            g_string_erase(text, at, MIN((int)text->len - at, how == 5 ? 40 : 1));
    }
}

static void assert_clear_error(const GError *error)
{
    g_assert_error(error, WP_ERROR, WP_ERROR_INPUT);
    g_assert_true(*error->message && g_utf8_validate(error->message, -1, NULL));
}

static void test_damaged_file_is_read_or_refused(void)
{
    int rounds = 20000, read = 0;
    g_autoptr(GRand) random = start(&rounds);
    for (int round = 0; round < rounds; round++) {
        double weights[9];
        g_autoptr(GString) text = write_table(random, 1 + round % 3, 1 + round / 3 % 3, weights);
        mutate(text, random);
        /* With no terminator, so that a sanitizer sees any read past the end. */
        g_autofree char *bytes = g_memdup2(text->str, text->len);
        g_autoptr(GError) error = NULL;
        g_autoptr(WpKernel) kernel = wp_kernel_read_table(bytes, text->len, &error);
        if (!kernel) {
            assert_clear_error(error);
            g_assert_true(g_str_has_prefix(error->message, "line ") ||
                          strstr(error->message, "is 0"));
            continue;
        }
        read++;
        g_autofree char *inline_form = wp_kernel_to_text(kernel);
        g_autoptr(WpKernel) again = wp_kernel_load(inline_form, NULL, &error);
        g_assert_no_error(error);
        g_assert_cmpmem(kernel->weights, sizeof(double) * kernel->width * kernel->height,
                        again->weights, sizeof(double) * again->width * again->height);
    }
    g_assert_cmpint(read, >, rounds / 20);
}

/* Returns whether it ran. */
static bool check_recipe_runs(WpDevices *devices, const WpRecipe *recipe, const WpImage *image)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WpResult) result = wp_run(devices, recipe, &(WpInput){.image = image}, NULL, &error);
    if (!result) {
        assert_clear_error(error);
        return false;
    }
    g_autofree char *resolved = wp_recipe_steps_to_text(result->recipe);
    g_autoptr(WpRecipe) again = wp_recipe_parse(resolved, &error);
    g_assert_no_error(error);
    g_autofree char *second = wp_recipe_steps_to_text(again);
    g_assert_cmpstr(second, ==, resolved);
    return true;
}

static void test_damaged_recipe_runs_or_is_refused(void)
{
    static const char *const recipes[] = {
        "blur sigma=1.5 sigma-y=2 name=\"a \"\"b\"\"\" sobel gain=2",
        "convolve kernel=1,2,1;2,4,2 offset=0.5 edge=wrap",
        "convolve kernel=\"1 -2; 3 1/4\" method=fft alpha=blend",
        "convolve kernel=motion:5,30 box-blur radius=2",
        "convolve kernel=mexican-hat:1 target=none",
        "fill seeds=1,2;8,6 grow=1 close-gaps=2 feather=1 flatten",
        "fill x=3 y=4 criterion=lch-h threshold=90 target=selection",
        "fill regions=all grow=2 opacity=50 blur",
        "stars fwhm=2 snr=0 color=#00ff0080 min-separation=1",
        "stars kernel=0,1,-2;3,4,0 show=response blur stars",
        "canny sigma=0.5 low=0.01 high=0.1 edge=wrap target=selection",
        "hough min-votes=1 angle-step=9 rho-step=0.5 show=segments min-length=1 max-gap=2",
        "hough detect=given votes=weighted angle-min=170 angle-max=10 show=accumulator",
    };
    int rounds = 20000, parsed = 0, ran[G_N_ELEMENTS(recipes)] = {0};
    g_autoptr(GRand) random = start(&rounds);
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(WpImage) image = image_noise(9, 7, format_of(WP_FLOAT, WP_LINEAR, 4), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpRecipe) whole = wp_recipe_parse(recipes[i], NULL);
        g_assert_true(whole && check_recipe_runs(devices, whole, image));
    }
    for (int round = 0; round < rounds; round++) {
        size_t which = round % G_N_ELEMENTS(recipes);
        g_autoptr(GString) text = g_string_new(recipes[which]);
        mutate(text, random);
        g_autoptr(GError) error = NULL;
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(text->str, &error);
        if (recipe)
            ran[which] += check_recipe_runs(devices, recipe, image);
        else
            assert_clear_error(error);
        parsed += recipe != NULL;
    }
    g_assert_cmpint(parsed, >, rounds / 20);
    /* Each kind survives some damage, and together they often do. */
    int total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_assert_cmpint(ran[i], >, rounds / 2000);
        total += ran[i];
    }
    g_assert_cmpint(total, >, rounds / 50);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fuzz/any-spelling", test_any_spelling_reads_back);
    g_test_add_func("/fuzz/damaged-file", test_damaged_file_is_read_or_refused);
    g_test_add_func("/fuzz/damaged-recipe", test_damaged_recipe_runs_or_is_refused);
    return g_test_run();
}
