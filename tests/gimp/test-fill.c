/* The procedure `fill`, with GIMP's own fill as the oracle. */
#include "fixtures.h"
#include "tests/support/mazes.h"

static const struct {
    const char *word;
    GimpSelectCriterion criterion;
} criteria[] = {
    {"composite", GIMP_SELECT_CRITERION_COMPOSITE},
    {"r", GIMP_SELECT_CRITERION_R},
    {"g", GIMP_SELECT_CRITERION_G},
    {"b", GIMP_SELECT_CRITERION_B},
    {"h", GIMP_SELECT_CRITERION_H},
    {"s", GIMP_SELECT_CRITERION_S},
    {"v", GIMP_SELECT_CRITERION_V},
    {"a", GIMP_SELECT_CRITERION_A},
    {"lch-l", GIMP_SELECT_CRITERION_LCH_L},
    {"lch-c", GIMP_SELECT_CRITERION_LCH_C},
    {"lch-h", GIMP_SELECT_CRITERION_LCH_H},
};

typedef struct {
    int x, y, threshold, criterion;
    bool antialias, diagonal, transparent, merged;
} Click;

static const char *yes_or_no(bool value)
{
    return value ? "yes" : "no";
}

/* Returns the pixels filled. */
static double call_fill(gint32 drawable, int x, int y, double threshold, const char *options,
                        gint32 *layer)
{
    g_autofree char *all = with_device(options);
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        "plug-in-warpaint-fill", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        gimp_item_get_image(drawable), GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_INT32, x,
        GIMP_PDB_INT32, y, GIMP_PDB_FLOAT, threshold, GIMP_PDB_STRING, all, GIMP_PDB_END);
    g_assert_cmpint(values[0].data.d_status, ==, GIMP_PDB_SUCCESS);
    g_assert_cmpint(count, ==, 4);
    *layer = values[1].data.d_layer;
    double pixels = values[2].data.d_float;
    gimp_destroy_params(values, count);
    return pixels;
}

static WpImage *get_selection(gint32 image)
{
    return get_pixels(gimp_image_get_selection(image), format_of(WP_FLOAT, WP_LINEAR, 1));
}

static WpImage *select_as_gimp(gint32 drawable, Click click)
{
    gint32 image = gimp_item_get_image(drawable);
    gimp_context_set_sample_threshold_int(click.threshold);
    gimp_context_set_sample_criterion(criteria[click.criterion].criterion);
    gimp_context_set_antialias(click.antialias);
    gimp_context_set_diagonal_neighbors(click.diagonal);
    gimp_context_set_sample_transparent(click.transparent);
    gimp_context_set_sample_merged(click.merged);
    gimp_image_select_contiguous_color(image, GIMP_CHANNEL_OP_REPLACE, drawable, click.x, click.y);
    return get_selection(image);
}

/* One fill in place of the other would differ by 1 with hard edges, and by a region with soft. */
static void check_click(gint32 drawable, Click click, const char *more)
{
    gint32 image = gimp_item_get_image(drawable), layer = 0;
    g_autoptr(WpImage) wanted = select_as_gimp(drawable, click);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 3, 3);
    g_autofree char *options = g_strdup_printf(
        "target=selection criterion=%s antialias=%s diagonal=%s transparent=%s source=%s %s",
        criteria[click.criterion].word, yes_or_no(click.antialias), yes_or_no(click.diagonal),
        yes_or_no(click.transparent), click.merged ? "merged" : "drawable", more);
    call_fill(drawable, click.x, click.y, click.threshold, options, &layer);
    g_assert_cmpint(layer, ==, -1);

    g_autoptr(WpImage) got = get_selection(image);
    bool is_coarse = gimp_image_get_precision(image) <= GIMP_PRECISION_U8_GAMMA;
    double allowed = !click.antialias ? 0 : is_coarse ? 1.01 / 255 : 1e-3;
    int wrong = 0;
    for (int i = 0; i < got->width * got->height; i++)
        wrong += !(fabsf(((float *)got->pixels)[i] - ((float *)wanted->pixels)[i]) <= allowed);
    if (wrong)
        g_test_fail_printf("%d pixels differ: precision %d, type %d, (%d, %d), threshold %d, %s",
                           wrong, gimp_image_get_precision(image), gimp_drawable_type(drawable),
                           click.x, click.y, click.threshold, options);
}

/* Most clicks fill next to nothing or everything, and so would prove little. */
static Click find_telling_click(gint32 layer, Click click, GRand *random, const int *thresholds,
                                int count)
{
    for (int tries = 0; tries < 12; tries++) {
        click.x = g_rand_int_range(random, 0, gimp_drawable_width(layer));
        click.y = g_rand_int_range(random, 0, gimp_drawable_height(layer));
        click.threshold = thresholds[g_rand_int_range(random, 0, count)];
        click.diagonal = g_rand_boolean(random);
        g_autoptr(WpImage) mask = select_as_gimp(layer, click);
        double share = 0;
        for (int i = 0; i < mask->width * mask->height; i++)
            share += ((float *)mask->pixels)[i] / (double)(mask->width * mask->height);
        if (share > 0.03 && share < 0.9)
            break;
    }
    return click;
}

/* Whole thresholds on pixels that were once 8 bits make ties common. */
static void check_every_criterion(gint32 layer, const int *thresholds, int count)
{
    static const GimpPrecision precisions[] = {GIMP_PRECISION_U8_GAMMA, GIMP_PRECISION_U16_GAMMA,
                                               GIMP_PRECISION_FLOAT_GAMMA,
                                               GIMP_PRECISION_FLOAT_LINEAR};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gint32 image = gimp_item_get_image(layer);
    for (size_t p = 0; p < G_N_ELEMENTS(precisions); p++) {
        if (p > 0)
            gimp_image_convert_precision(image, precisions[p]);
        for (int c = 0; c < (int)G_N_ELEMENTS(criteria); c++) {
            /* Starting CUDA for each call is slow, so a GPU takes the ties and a third of the rest.
             */
            for (int soft = 0; soft < (g_str_equal(test_device, "cpu") || (c + p) % 3 == 0 ? 2 : 1);
                 soft++) {
                Click click = {.criterion = c, .antialias = soft, .transparent = true};
                check_click(layer, find_telling_click(layer, click, random, thresholds, count), "");
            }
        }
    }
    gimp_image_delete(image);
}

static void test_photograph_as_gimp(void)
{
    const char *path = photo_path();
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_test_skip_printf("There is no %s", path);
        return;
    }
    g_autoptr(WpImage) photo = read_png(path);
    g_autoptr(WpImage) part = wp_image_crop(photo, (WpRect){130, 70, 160, 150}, NULL);
    gint32 layer = gimp_image_flatten(gimp_item_get_image(new_image_with(part)));
    check_every_criterion(layer, (int[]){8, 15, 30, 51}, 4);
}

static WpImage *soft_noise(int channels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(channels);
    WpImage *pixels = image_noise(131, 90, srgb8(channels), 0);
    for (size_t i = 0; i < wp_image_bytes(pixels); i++) {
        bool is_alpha = pixels->format.has_alpha && (int)i % channels == channels - 1;
        int level = g_rand_int_range(random, 0, 24);
        pixels->pixels[i] =
            is_alpha ? (level ? 230 + level : 0) : 150 - 20 * ((int)i % channels) + level;
    }
    return pixels;
}

static void test_noise_as_gimp(void)
{
    g_autoptr(WpImage) pixels = soft_noise(4);
    check_every_criterion(new_image_with(pixels), (int[]){5, 7, 10, 12, 14, 17}, 6);
}

static void test_other_sources_as_gimp(void)
{
    g_autoptr(WpImage) gray = soft_noise(1), colors = soft_noise(3);
    gint32 plain = new_image_with(gray), indexed = new_image_with(colors);
    gimp_image_convert_indexed(gimp_item_get_image(indexed), GIMP_CONVERT_DITHER_NONE,
                               GIMP_CONVERT_PALETTE_GENERATE, 200, FALSE, FALSE, "");
    for (int c = 0; c < (int)G_N_ELEMENTS(criteria); c++) {
        if (c % 2 == 0)
            check_click(plain, (Click){5, 6, 10, c, .diagonal = true}, "");
        /* With no ties: babl picks its way from a palette by timing, so GIMP's own vary. */
        check_click(indexed, (Click){5, 6, 9, c, .antialias = true, .diagonal = true}, "");
    }

    g_autoptr(WpImage) holes = image_noise(150, 140, srgb8(4), 1);
    image_fill_box(holes, 20, 20, 60, 9, (Color){{1, 0, 0, 0}});
    gint32 image = new_image(200, 150, holes->format);
    add_layer(image, 0, colors, 50, 40);
    gint32 layer = add_layer(image, 0, holes, -7, 13);
    for (int i = 0; i < 8; i++)
        check_click(
            layer,
            (Click){40, i & 4 ? 35 : 22, 120, 0, i & 1, .transparent = i & 2, .merged = i & 4}, "");
    g_assert_cmpint(gimp_image_get_active_layer(image), ==, layer);
    int channels = 0;
    g_free(gimp_image_get_channels(image, &channels));
    g_assert_cmpint(channels, ==, 0);
}

static gint32 new_drawing(int channels)
{
    g_autoptr(WpImage) pixels = image_filled(900, 700, srgb8(channels), (Color){{1, 1, 1, 1}});
    image_fill_box(pixels, 500, 370, 60, 40, (Color){{0, 0, 0, 1}});
    return add_layer(new_image(900, 700, pixels->format), 0, pixels, -7, 13);
}

static void test_small_region_by_its_tiles(void)
{
    gint32 source = new_drawing(3), image = gimp_item_get_image(source), by_tiles, whole;
    check_click(source, (Click){510, 380, 15, .antialias = true}, "device=auto");
    check_click(source, (Click){510, 390, 15, .merged = true}, "device=auto");

    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 523, 700);
    g_assert_cmpfloat(call_fill(source, 510, 380, 15, "feather=6 device=auto", &by_tiles), ==,
                      30 * 40);
    g_assert_cmpfloat(call_fill(source, 510, 380, 15, "feather=6", &whole), ==, 30 * 40);
    assert_alike(by_tiles, whole);
}

static void test_paint(void)
{
    gint32 source = new_drawing(3), image = gimp_item_get_image(source), layer;
    gimp_context_set_foreground(&(GimpRGB){0.2, 0.4, 0.6, 1});
    g_assert_cmpfloat(call_fill(source, 510, 380, 15, "place=below", &layer), ==, 60 * 40);
    g_assert_cmpint(gimp_image_get_item_position(image, layer), ==, 1);
    g_autoptr(WpImage) wanted = image_filled(900, 700, srgb8(4), (Color){{0}});
    image_fill_box(wanted, 500, 370, 60, 40, (Color){{0.2, 0.4, 0.6, 1}});
    assert_pixels(layer, wanted);

    gint32 by_gimp = gimp_layer_copy(source);
    gimp_image_insert_layer(image, by_gimp, 0, 0);
    gimp_context_set_sample_merged(FALSE);
    gimp_context_set_sample_criterion(GIMP_SELECT_CRITERION_COMPOSITE);
    gimp_context_set_sample_threshold_int(15);
    gimp_context_set_opacity(60);
    gimp_drawable_edit_bucket_fill(by_gimp, GIMP_FILL_FOREGROUND, 510, 380);
    gimp_context_set_opacity(100);
    call_fill(source, 510, 380, 15, "target=replace opacity=60", &layer);
    assert_alike(source, by_gimp);

    assert_refused(image, source, "fill x=900 y=0", "\"Photo\": the seed (900, 0) *900×700");
    assert_refused(image, source, "fill x=1 y=1 pattern=Nothing",
                   "pattern=Nothing: *no such pattern");
}

/* Without data files, the clipboard is the only pattern. */
static void test_pattern_as_gimp(void)
{
    g_autoptr(WpImage) swatch = image_noise(23, 17, srgb8(3), 1);
    gimp_edit_copy(new_image_with(swatch));
    g_assert_true(gimp_context_set_pattern("Clipboard Image"));
    for (int channels = 1; channels <= 3; channels += 2) {
        gint32 source = new_drawing(channels), layer;
        call_fill(source, 510, 380, 15, "pattern=\"Clipboard Image\" device=auto", &layer);
        call_fill(source, 0, 0, 15, "pattern=\"Clipboard Image\"", &layer);
        gint32 flat =
            gimp_image_merge_visible_layers(gimp_item_get_image(source), GIMP_EXPAND_AS_NECESSARY);
        gint32 by_gimp = new_drawing(channels);
        gimp_drawable_fill(by_gimp, GIMP_FILL_PATTERN);
        assert_alike(flat, by_gimp);
    }
}

void add_fill_tests(void)
{
    g_test_add_func("/gimp/fill-photograph", test_photograph_as_gimp);
    g_test_add_func("/gimp/fill-noise", test_noise_as_gimp);
    g_test_add_func("/gimp/fill-other-sources", test_other_sources_as_gimp);
    g_test_add_func("/gimp/fill-by-tiles", test_small_region_by_its_tiles);
    g_test_add_func("/gimp/fill-paint", test_paint);
    g_test_add_func("/gimp/fill-pattern", test_pattern_as_gimp);
}
