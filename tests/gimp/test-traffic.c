/* Tiles that need not move stay where they are, and the result is the same. */
#include <unistd.h>

#include "fixtures.h"

enum { WIDTH = 3000, HEIGHT = 2100 };

/* GIMP writes to its pipe for each tile, and Linux counts that. */
static double count_messages(void)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/io", getppid()), *text = NULL;
    const char *found =
        g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "syscw:") : NULL;
    return found ? g_ascii_strtod(found + strlen("syscw:"), NULL) : 0;
}

/* `most` is a share of what reading and writing every tile takes. */
static gint32 run_within(gint32 source, const char *recipe, double most)
{
    static double whole;
    if (!whole) {
        g_autoptr(WpImage) plain = image_filled(WIDTH, HEIGHT, srgb8(1), (Color){{0.5}});
        gint32 layer = new_image_with(plain);
        double before = count_messages();
        run_recipe(layer, "blur");
        whole = count_messages() - before;
        gimp_image_delete(gimp_item_get_image(layer));
    }
    double before = count_messages();
    gint32 layer = run_recipe(source, recipe);
    g_assert_cmpfloat(count_messages() - before, <=, most * whole);
    return layer;
}

static WpImage *select_box(gint32 layer, WpRect box)
{
    int x = 0, y = 0;
    gimp_drawable_offsets(layer, &x, &y);
    gimp_image_select_rectangle(gimp_item_get_image(layer), GIMP_CHANNEL_OP_REPLACE, box.x + x,
                                box.y + y, box.width, box.height);
    WpImage *selection = image_filled(WIDTH, HEIGHT, format_of(WP_U8, WP_LINEAR, 1), (Color){{0}});
    image_fill_box(selection, box.x, box.y, box.width, box.height, (Color){{1}});
    return selection;
}

static void test_small_selection(void)
{
    g_autoptr(WpImage) pixels = image_noise(WIDTH, HEIGHT, srgb8(3), 1);
    gint32 image = new_image(WIDTH, HEIGHT, pixels->format);
    gint32 source = add_layer(image, 0, pixels, -7, 13);
    g_autoptr(WpImage) selection = select_box(source, (WpRect){1025, 600, 150, 40});
    Problem problem = {pixels, selection, "box-blur radius=2"};
    assert_layer_matches(run_within(source, problem.steps, 0.2), problem);
    run_within(source, "box-blur radius=2 target=replace", 0.2);
    assert_layer_matches(source, problem);
    gimp_image_delete(image);
}

static void test_copy_is_like_a_new_layer(void)
{
    g_autoptr(WpImage) pixels = image_noise(300, 200, srgb8(3), 1);
    g_autoptr(WpImage) coverage = image_noise(300, 200, format_of(WP_U8, WP_LINEAR, 1), 2);
    gint32 source = new_image_with(pixels),
           mask = gimp_layer_create_mask(source, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(source, mask);
    put_pixels(mask, coverage);
    GimpParasite *note = gimp_parasite_new("note", GIMP_PARASITE_PERSISTENT, 2, "a");
    gimp_item_attach_parasite(source, note);
    gimp_parasite_free(note);
    gimp_layer_set_opacity(source, 40);
    gimp_item_set_visible(source, FALSE);
    gimp_item_set_lock_content(source, TRUE);
    gimp_item_set_lock_position(source, TRUE);
    gimp_image_select_rectangle(gimp_item_get_image(source), GIMP_CHANNEL_OP_REPLACE, 5, 5, 20, 20);

    gint32 layer = run_recipe(source, "blur name=Soft");
    g_assert_cmpint(gimp_image_get_layer_by_name(gimp_item_get_image(source), "Soft"), ==, layer);
    g_assert_true(gimp_item_get_visible(layer));
    g_assert_false(gimp_item_get_lock_content(layer) || gimp_item_get_lock_position(layer) ||
                   gimp_layer_get_edit_mask(layer));
    g_assert_null(gimp_item_get_parasite(layer, "note"));
    g_assert_cmpfloat_with_epsilon(gimp_layer_get_opacity(layer), 40, 1e-9);
    assert_pixels(gimp_layer_get_mask(layer), coverage);
    assert_pixels(source, pixels);
}

static void test_far_pixel_still_hides_the_source(void)
{
    g_autoptr(WpImage) pixels = image_filled(WIDTH, HEIGHT, srgb8(4), (Color){{1, 0, 0, 1}});
    sample_set(pixels, WIDTH - 1, HEIGHT - 1, (Color){{0, 1, 0, 0.5}});
    gint32 source = new_image_with(pixels);
    wp_image_free(select_box(source, (WpRect){10, 10, 50, 50}));
    assert_pixels(run_within(source, "blur", 0.6), pixels);
    g_assert_false(gimp_item_get_visible(source));
    gimp_image_delete(gimp_item_get_image(source));
}

static WpImage *new_field_with_holes(WpFormat format)
{
    WpImage *pixels = image_filled(WIDTH, HEIGHT, format, (Color){{1, 1, 1, 1}});
    image_fill_box(pixels, 250, 120, 400, 300, (Color){{0, 0, 0, 1}});
    image_fill_box(pixels, WIDTH - 1, HEIGHT - 1, 1, 1, (Color){{0, 0, 0, 1}});
    return pixels;
}

/* Where GIMP would round the colour otherwise, or it is not opaque, every tile goes. */
static void test_large_fill(void)
{
    static const char *const recipes[] = {"fill x=0 y=0 color=#3070ff",
                                          "fill x=0 y=0 color=#3070ff80"};
    const WpFormat formats[] = {srgb8(4), srgb8(2), format_of(WP_U16, WP_LINEAR, 4), floats(2)};
    for (size_t i = 0; i <= G_N_ELEMENTS(formats); i++) {
        g_autoptr(WpImage) pixels = new_field_with_holes(formats[i % G_N_ELEMENTS(formats)]);
        const char *recipe = recipes[i / G_N_ELEMENTS(formats)];
        gint32 source = new_image_with(pixels);
        g_autoptr(WpResult) wanted = run_plainly(recipe, (WpInput){.image = pixels});
        g_autoptr(WpImage) got =
            get_pixels(run_within(source, recipe, i == 0 ? 0.6 : 1.2), pixels->format);
        for (int at = 0; at < WIDTH * HEIGHT; at += at < WIDTH * HEIGHT - 100 ? 37 : 1) {
            Color ours = sample_get(got, at % WIDTH, at / WIDTH),
                  theirs = sample_get(wanted->image, at % WIDTH, at / WIDTH);
            for (int c = 0; c < 4; c++)
                g_assert_cmpfloat_with_epsilon(ours.v[c], theirs.v[c], 1e-6);
        }
        gimp_image_delete(gimp_item_get_image(source));
    }
}

static void test_large_selection_off_the_grid(void)
{
    g_autoptr(WpImage) pixels = new_field_with_holes(srgb8(3));
    for (int shift = 0; shift <= 50; shift += 50) {
        gint32 image = new_image(WIDTH, HEIGHT, pixels->format);
        run_recipe(add_layer(image, 0, pixels, -shift, shift), "fill x=0 y=0 target=selection");
        g_autoptr(WpImage) got =
            get_pixels(gimp_image_get_selection(image), format_of(WP_U8, WP_LINEAR, 1));
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                g_assert_cmpint(*wp_image_at(got, x, y), ==,
                                y >= shift && x < WIDTH - shift
                                    ? *wp_image_at(pixels, x + shift, y - shift)
                                    : 0);
        gimp_image_delete(image);
    }
}

/* The FFT's rows may be in GIMP already when it turns out that they need a second pass. */
static void test_late_nan(void)
{
    g_autoptr(WpImage) pixels = image_noise(900, 1500, floats(1), 1);
    sample_set(pixels, 10, 10, (Color){{NAN}});
    gint32 source = new_image_with(pixels);
    g_autoptr(WpImage) got =
        get_pixels(run_recipe(source, "convolve kernel=1,2,3;4,5,9;1,1,1 method=fft"), floats(1));
    for (int y = 0; y < got->height; y++)
        for (int x = 0; x < got->width; x++)
            g_assert_true(!isnan(sample_get(got, x, y).v[0]) ==
                          (abs(x - 10) > 1 || abs(y - 10) > 1));
    g_assert_cmpint(count_layers(gimp_item_get_image(source)), ==, 2);
}

/* GIMP keeps no tile that has not been painted. */
static void test_too_large_for_the_host(void)
{
    enum { SIDE = 262144 };
    gint32 image = new_image(100, 100, floats(4));
    gint32 layer =
        gimp_layer_new(image, "Vast", SIDE, SIDE, GIMP_RGBA_IMAGE, 100, GIMP_LAYER_MODE_NORMAL);
    gimp_image_insert_layer(image, layer, 0, 0);
    assert_refused(image, layer, "blur", "This job needs at least 2.0*TiB of memory, and only *");
    gimp_image_delete(image);
}

void add_traffic_tests(void)
{
    g_test_add_func("/gimp/small-selection", test_small_selection);
    g_test_add_func("/gimp/copy-is-like-a-new-layer", test_copy_is_like_a_new_layer);
    g_test_add_func("/gimp/far-pixel-hides-the-source", test_far_pixel_still_hides_the_source);
    g_test_add_func("/gimp/large-fill", test_large_fill);
    g_test_add_func("/gimp/large-selection", test_large_selection_off_the_grid);
    g_test_add_func("/gimp/late-nan", test_late_nan);
    g_test_add_func("/gimp/too-large-for-the-host", test_too_large_for_the_host);
}
