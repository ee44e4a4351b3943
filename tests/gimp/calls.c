/* The tile calls are the bare transport that the targets are measured by. */
#define GIMP_DISABLE_DEPRECATION_WARNINGS

#include "calls.h"

#include "tests/support/mazes.h"

enum { OWN_SAMPLES = 3, PATCH = 100 };

typedef struct {
    const char *label, *recipe;
    void (*own)(gint32 layer); /* GIMP's own filter, or NULL */
    double most_transports;
    double least_speed_up; /* at 8 bits, with a GPU */
} Row;

WpImage *tile_photograph(int width, int height)
{
    g_autoptr(WpImage) photo = read_png(photo_path());
    WpImage *tiled = wp_image_new(width, height, srgb8(4), NULL);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x += photo->width)
            memcpy(wp_image_at(tiled, x, y), wp_image_at(photo, 0, y % photo->height),
                   4 * (size_t)MIN(photo->width, width - x));
    return tiled;
}

gint32 new_bench_layer(const WpImage *pixels, GimpPrecision precision)
{
    gint32 image =
        gimp_image_new_with_precision(pixels->width, pixels->height, GIMP_RGB, precision);
    gimp_image_undo_disable(image);
    gint32 layer = gimp_layer_new(image, "Photo", pixels->width, pixels->height, GIMP_RGBA_IMAGE,
                                  100, GIMP_LAYER_MODE_NORMAL);
    put_pixels(layer, pixels);
    gimp_image_insert_layer(image, layer, 0, 0);
    return layer;
}

double time_call(gint32 layer, const char *recipe, const char **device)
{
    gint32 image = gimp_item_get_image(layer);
    gint64 start = g_get_monotonic_time();
    g_auto(Answer) answer = call_run(image, layer, recipe);
    double milliseconds = milliseconds_since(start);
    if (answer.status != GIMP_PDB_SUCCESS)
        g_error("%s: %s", recipe, answer.text);
    if (device)
        *device = strstr(answer.text, "\"device\":\"cuda\"") ? "cuda" : "cpu";
    if (answer.layer >= 0)
        gimp_image_remove_layer(image, answer.layer);
    return milliseconds;
}

static void move_tiles(gint32 layer, guint8 *pixels, bool writes)
{
    GimpDrawable *drawable = gimp_drawable_get(layer);
    size_t pitch = (size_t)drawable->width * drawable->bpp, side = gimp_tile_width();
    for (guint i = 0; i < drawable->ntile_rows * drawable->ntile_cols; i++) {
        guint row = i / drawable->ntile_cols, column = i % drawable->ntile_cols;
        GimpTile *tile = gimp_drawable_get_tile(drawable, FALSE, (int)row, (int)column);
        (writes ? gimp_tile_ref_zero : gimp_tile_ref)(tile);
        size_t bytes = (size_t)tile->ewidth * tile->bpp;
        for (size_t y = 0; y < tile->eheight; y++) {
            guint8 *own = pixels + (row * side + y) * pitch + column * side * tile->bpp;
            memcpy(writes ? tile->data + y * bytes : own, writes ? own : tile->data + y * bytes,
                   bytes);
        }
        gimp_tile_unref(tile, writes);
    }
    gimp_drawable_detach(drawable);
}

/* Into memory that has been used before, and out to a new layer. */
double time_transport(gint32 layer)
{
    static guint8 *pixels;
    size_t bytes = (size_t)WIDTH * HEIGHT * 4 * sizeof(float);
    pixels = pixels ? pixels : memset(wp_pixels_alloc(bytes, NULL), 1, bytes);
    gint32 copy = gimp_layer_new(gimp_item_get_image(layer), "Copy", WIDTH, HEIGHT, GIMP_RGBA_IMAGE,
                                 100, GIMP_LAYER_MODE_NORMAL);
    gint64 start = g_get_monotonic_time();
    move_tiles(layer, pixels, false);
    move_tiles(copy, pixels, true);
    double milliseconds = milliseconds_since(start);
    gimp_item_delete(copy);
    return milliseconds;
}

static void check_status(GimpParam *values, const int *count)
{
    g_auto(Answer) answer = answer_of(values, *count);
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
}

/* Sigma 10. */
static void own_blur(gint32 layer)
{
    int count = 0;
    check_status(gimp_run_procedure(
                     "plug-in-gauss", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                     GIMP_PDB_IMAGE, gimp_item_get_image(layer), GIMP_PDB_DRAWABLE, layer,
                     GIMP_PDB_FLOAT, 31.25, GIMP_PDB_FLOAT, 31.25, GIMP_PDB_INT32, 0, GIMP_PDB_END),
                 &count);
}

static void own_sobel(gint32 layer)
{
    int count = 0;
    check_status(gimp_run_procedure("plug-in-sobel", &count, GIMP_PDB_INT32,
                                    GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
                                    gimp_item_get_image(layer), GIMP_PDB_DRAWABLE, layer,
                                    GIMP_PDB_INT32, TRUE, GIMP_PDB_INT32, TRUE, GIMP_PDB_INT32,
                                    FALSE, GIMP_PDB_END),
                 &count);
}

/* Its first algorithm is Sobel's too. */
static void own_edge(gint32 layer)
{
    int count = 0;
    check_status(gimp_run_procedure("plug-in-edge", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                                    GIMP_PDB_IMAGE, gimp_item_get_image(layer), GIMP_PDB_DRAWABLE,
                                    layer, GIMP_PDB_FLOAT, 1.0, GIMP_PDB_INT32, 2, GIMP_PDB_INT32,
                                    0, GIMP_PDB_END),
                 &count);
}

static void own_fill(gint32 layer)
{
    gimp_context_set_sample_threshold_int(255);
    g_assert_true(gimp_drawable_edit_bucket_fill(layer, GIMP_FILL_FOREGROUND, 0, 0));
}

static double time_own(gint32 layer, void (*filter)(gint32 layer))
{
    double times[OWN_SAMPLES];
    for (int i = 0; i < OWN_SAMPLES; i++) {
        gint64 start = g_get_monotonic_time();
        gint32 copy = gimp_layer_copy(layer);
        gimp_image_insert_layer(gimp_item_get_image(layer), copy, 0, 0);
        filter(copy);
        times[i] = milliseconds_since(start);
        gimp_image_remove_layer(gimp_item_get_image(layer), copy);
    }
    return median(times, OWN_SAMPLES);
}

static char *cell(double value, const char *format)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "";
    return g_strdup(value > 0 ? g_ascii_formatd(text, sizeof text, format, value) : "");
}

/* The transport is timed between the calls, so that both see the machine in the same mood. */
static void print_row(Row row, gint32 layer, bool is_8_bit)
{
    const char *only = g_getenv("WARPAINT_BENCH_ONLY");
    if (only && !g_regex_match_simple(only, row.label, 0, 0))
        return;
    bool has_gpu = g_str_equal(test_device, "cuda");
    g_autofree char *recipe = g_strconcat(row.recipe, " device=auto", NULL);
    const char *device = NULL;
    double calls[SAMPLES], transports[SAMPLES];
    int samples = is_8_bit ? SAMPLES : OWN_SAMPLES;
    time_call(layer, recipe, NULL);
    for (int i = 0; i < samples; i++) {
        transports[i] = time_transport(layer);
        calls[i] = time_call(layer, recipe, &device);
    }
    double call = median(calls, samples), transport = median(transports, samples);
    double own = row.own ? time_own(layer, row.own) : 0;
    g_autofree char *most = cell(has_gpu ? row.most_transports : 0, "%.1f"),
                    *theirs = cell(own, "%.0f"), *speed_up = cell(own / call, "%.1f"),
                    *least = cell(!row.least_speed_up ? 0
                                  : !has_gpu          ? (is_8_bit ? 3 : 2.5)
                                  : is_8_bit          ? row.least_speed_up
                                                      : 0,
                                  "%g");
    g_test_message("| %s | %s | %.0f | %.0f | %.2f | %s | %s | %s | %s |", row.label, device, call,
                   transport, call / transport, most, theirs, speed_up, least);
}

static void print_table(GimpPrecision precision, const char *title)
{
    static const Row rows[] = {
        {"blur 2", "blur sigma=2", NULL, 1.2, 0},
        {"blur 10", "blur sigma=10", own_blur, 1.2, 4.5},
        {"blur 100", "blur sigma=100", NULL, 1.2, 0},
        {"box-blur 100", "box-blur radius=100", NULL, 1.2, 0},
        {"sobel", "sobel", own_sobel, 1.2, 7},
        {"sobel, beside Edge", "sobel", own_edge, 1.2, 0},
        {"convolve 11×11", "convolve kernel=disc:5", NULL, 1.2, 0},
        {"convolve 31×31", "convolve kernel=disc:15", NULL, 1.2, 0},
        {"convolve 127×127", "convolve kernel=disc:63", NULL, 1.2, 0},
        {"deconvolve", "deconvolve", NULL, 1.3, 0},
        {"unsharp", "unsharp", NULL, 1.3, 0},
        {"median", "median", NULL, 1.3, 0},
        {"selective-blur", "selective-blur", NULL, 1.3, 0},
        {"denoise", "denoise", NULL, 1.3, 0},
        {"hough", "hough", NULL, 1.2, 0},
        {"fill, everything", "fill x=0 y=0 threshold=255 color=#3070ff", own_fill, 1.2, 15},
        {"fill, 100×100", "fill x=2050 y=2050 threshold=0", NULL, 0.2, 0},
    };
    g_test_message(
        "| %s | Device | Call | Transport | Ratio | Target | GIMP's own | ÷ ours | Target |",
        title);
    g_test_message("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    bool is_8_bit = precision == GIMP_PRECISION_U8_GAMMA,
         has_gpu = g_str_equal(test_device, "cuda");
    g_autoptr(WpImage) photo = tile_photograph(WIDTH, HEIGHT);
    image_fill_box(photo, 2000, 2000, PATCH, PATCH, (Color){{0, 1, 0, 1}});
    gint32 layer = new_bench_layer(photo, precision);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (has_gpu || rows[i].own)
            print_row(rows[i], layer, is_8_bit);
    gimp_image_delete(gimp_item_get_image(layer));
    if (!has_gpu)
        return;

    g_autoptr(WpImage) maze = maze_new(MAZE_NOISE, WIDTH, HEIGHT);
    layer = new_bench_layer(maze, precision);
    print_row((Row){"fill, 62% noise", "fill x=0 y=0", NULL, 1.2, 0}, layer, is_8_bit);
    gimp_image_delete(gimp_item_get_image(layer));
}

void time_calls(void)
{
    print_table(GIMP_PRECISION_U8_GAMMA, "8-bit");
    g_test_message("|");
    print_table(GIMP_PRECISION_FLOAT_LINEAR, "Float");
}
