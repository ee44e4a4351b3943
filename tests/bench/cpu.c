/* The CPU back end's filters beside OpenCV's, on the same cores. */
#include "bench.h"

typedef struct {
    const char *step;
    double size;
} Row;

static const Row photo_rows[] = {{"blur", 2},       {"blur", 5.9},      {"blur", 10},
                                 {"blur", 100},     {"box-blur", 1},    {"box-blur", 12},
                                 {"box-blur", 100}, {"box-blur", 1000}, {"sobel", 0}};
static const Row frame_rows[] = {{"convolve", 10}, {"convolve", 31}, {"convolve", 127}};

/* OpenCV knows no curve, so both work on the stored values. */
static WpRecipe *recipe_of(Row row, GString *arguments)
{
    g_string_append_printf(arguments, " %s %g", row.step, row.size);
    if (!g_str_equal(row.step, "convolve"))
        return wp_recipe_for_op(wp_op_find(row.step), &row.size, "space=stored", NULL);
    WpRecipe *recipe = dense_recipe((int)row.size, false, "auto");
    const WpKernel *kernel = wp_recipe_step(recipe, 0)->options.values[0].kernel;
    for (int i = 0; i < kernel->width * kernel->height; i++)
        g_string_append_printf(arguments, " %.7g", kernel->weights[i]);
    return recipe;
}

static void print_row(const Machine *machine, Row row, WpFormat format, int width, int height)
{
    bool bytes = format.component == WP_U8;
    g_autofree char *label = g_strdup_printf(row.size ? "cpu %s %g" : "cpu %s", row.step, row.size);
    /* OpenCV's 8-bit derivatives lose their sign, and its wide 8-bit Gaussian most of its weights.
     */
    bool has_peer = !bytes || (row.size > 0 && (row.size < 100 || !g_str_equal(row.step, "blur")));
    if (!has_peer || !row_is_wanted(machine, label))
        return;
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_string_printf(arguments, "%s %d", bytes ? "uint8" : "float32", wp_format_channels(format));
    g_autoptr(WpRecipe) recipe = recipe_of(row, arguments);

    g_autoptr(WpImage) pair = patchy_image(width, 2 * height, format);
    WpImage image = {pair->pixels, width, height, format};
    WpImage result = {wp_image_at(pair, 0, height), width, height, format};
    double ours = median_ms(
        run_whole, &(Job){machine->all_threads, recipe, &image, .result = &result}, GPU_SAMPLES);
    g_autofree char *output = run_python_on("cpu_peers.py", pair, arguments->str);
    double peer = output ? g_ascii_strtod(output, NULL) : 0;
    printf("| %-13s | %-5s |", label + strlen("cpu "), bytes ? "8-bit" : "Float");
    print_cell(ours, 1);
    print_cell(peer, 1);
    print_cell(peer / ours, 2);
    g_print("\n");
}

void print_cpu_table(const Machine *machine)
{
    if (machine->kernels_only)
        return;
    printf("\nThe CPU on 6000x4000 RGBA, and for convolve on 2048x2048 grey. Times in ms.\n\n"
           "| Filter        | Type  |     Ours |   OpenCV | OpenCV/ours\n"
           "|---------------|-------|---------:|---------:|---------:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(photo_rows); i++)
        print_row(machine, photo_rows[i], floats(4), 6000, 4000);
    for (size_t i = 0; i < G_N_ELEMENTS(frame_rows); i++)
        print_row(machine, frame_rows[i], floats(1), 2048, 2048);
    for (size_t i = 0; i < G_N_ELEMENTS(photo_rows); i++)
        print_row(machine, photo_rows[i], srgb8(4), 6000, 4000);
}
