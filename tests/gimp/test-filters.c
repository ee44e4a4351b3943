/* The procedures give the right pixels on every kind of drawable. */
#include "fixtures.h"

static void test_every_precision(void)
{
    static const char *const recipes[] = {"blur sigma=2", "box-blur radius=14", "sobel"};
    int turn = 0;
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int layout = 0; layout < 8; layout++, turn++) {
            WpFormat format = format_of(component, (WpSpace)(layout / 4), layout % 4 + 1);
            g_autoptr(WpImage) pixels = image_noise(150, 131, format, turn);
            gint32 source = new_image_with(pixels);
            gint32 layer = run_recipe(source, recipes[turn % 3]);
            g_assert_true(gimp_drawable_get_format(layer) == gimp_drawable_get_format(source));
            assert_layer_matches(layer, (Problem){pixels, NULL, recipes[turn % 3]});
            assert_pixels(source, pixels);
            gimp_image_delete(gimp_item_get_image(source));
        }
    }
}

static gint32 call_procedure(const char *name, gint32 drawable, const GimpParam *own)
{
    g_autofree char *options = g_strconcat("edge=wrap device=", test_device, NULL);
    GimpParam text = {GIMP_PDB_STRING, {.d_string = options}};
    GimpParam arguments[] = {{GIMP_PDB_INT32, {.d_int32 = GIMP_RUN_NONINTERACTIVE}},
                             {GIMP_PDB_IMAGE, {.d_image = gimp_item_get_image(drawable)}},
                             {GIMP_PDB_DRAWABLE, {.d_drawable = drawable}},
                             own ? *own : text,
                             text};
    int count = 0;
    GimpParam *values = gimp_run_procedure2(name, &count, own ? 5 : 4, arguments);
    g_auto(Answer) answer = answer_of(values, count);
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
    return answer.layer;
}

static void test_each_procedure(void)
{
    g_autoptr(WpImage) pixels = image_noise(90, 70, srgb8(4), 1);
    gint32 source = new_image_with(pixels);
    GimpParam sigma = {GIMP_PDB_FLOAT, {.d_float = 7.5}}, radius = {GIMP_PDB_INT32, {.d_int32 = 4}};
    assert_layer_matches(call_procedure("plug-in-warpaint-blur", source, &sigma),
                         (Problem){pixels, NULL, "blur sigma=7.5 edge=wrap"});
    assert_layer_matches(call_procedure("plug-in-warpaint-box-blur", source, &radius),
                         (Problem){pixels, NULL, "box-blur radius=4 edge=wrap"});
    assert_layer_matches(call_procedure("plug-in-warpaint-sobel", source, NULL),
                         (Problem){pixels, NULL, "sobel edge=wrap"});
}

static void test_sobel_agrees_with_gimps_own(void)
{
    g_autoptr(WpImage) pixels = image_noise(90, 70, srgb8(3), 2);
    gint32 source = new_image_with(pixels);
    gint32 ours = run_recipe(source, "sobel gain=4");
    int count = 0;
    GimpParam *values =
        gimp_run_procedure("plug-in-edge", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                           GIMP_PDB_IMAGE, gimp_item_get_image(source), GIMP_PDB_DRAWABLE, source,
                           GIMP_PDB_FLOAT, 1.0, GIMP_PDB_INT32, 2, GIMP_PDB_INT32, 0, GIMP_PDB_END);
    gimp_destroy_params(values, count);
    assert_alike(ours, source);
}

/* Whatever limits `target=replace` must limit the new layer in the same way. */
static void test_layer_equals_replace(void)
{
    enum { FEATHERED = 1, LOCKED_ALPHA = 2, RED_OFF = 4, ALL = 8 };
    for (int limits = 0; limits < ALL; limits++) {
        g_autoptr(WpImage) pixels = image_noise(150, 140, srgb8(4), limits);
        gint32 image = new_image(160, 160, pixels->format);
        gint32 source = add_layer(image, 0, pixels, -20, 30);
        if (limits & FEATHERED) {
            gimp_image_select_ellipse(image, GIMP_CHANNEL_OP_REPLACE, -10, 50, 130, 140);
            gimp_selection_feather(image, 20);
        }
        gimp_layer_set_lock_alpha(source, (limits & LOCKED_ALPHA) != 0);
        gimp_image_set_component_active(image, GIMP_CHANNEL_RED, !(limits & RED_OFF));

        gint32 layer = run_recipe(source, "blur sigma=4");
        g_assert_cmpint(run_recipe(source, "blur sigma=4 target=replace"), ==, -1);
        g_assert_cmpint(count_layers(image), ==, 2);
        assert_alike(layer, source);
    }
}

static void test_inside(void)
{
    g_autoptr(WpImage) pixels = image_noise(60, 50, srgb8(4), 3);
    g_autoptr(WpImage) selection = image_filled(60, 50, format_of(WP_U8, WP_LINEAR, 1), (Color){0});
    image_fill_box(selection, 10, 5, 30, 20, (Color){{1}});
    gint32 source = new_image_with(pixels);
    gimp_image_select_rectangle(gimp_item_get_image(source), GIMP_CHANNEL_OP_REPLACE, 10, 5, 30,
                                20);
    run_recipe(source, "blur sigma=8 inside=yes target=replace");
    assert_layer_matches(source, (Problem){pixels, selection, "blur sigma=8 inside=yes"});
}

static void test_masks_and_channels(void)
{
    g_autoptr(WpImage) photo = image_noise(60, 50, srgb8(4), 4);
    gint32 owner = new_image_with(photo), image = gimp_item_get_image(owner);
    gint32 top = add_layer(image, 0, photo, 0, 0);
    gint32 mask = gimp_layer_create_mask(owner, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(owner, mask);
    gint32 channel = gimp_channel_new(image, "Matte", 60, 50, 50, &(GimpRGB){0});
    gimp_image_insert_channel(image, channel, 0, 0);

    const struct {
        gint32 drawable;
        WpSpace space;
        int position;
    } cases[] = {{mask, WP_LINEAR, 1},
                 {channel, WP_PERCEPTUAL, 0},
                 {gimp_image_get_selection(image), WP_LINEAR, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpImage) values = image_noise(60, 50, format_of(WP_U8, cases[i].space, 1), i);
        put_pixels(cases[i].drawable, values);
        gint32 layer = run_recipe(cases[i].drawable, "blur");
        g_assert_cmpint(gimp_image_get_item_position(image, layer), ==, cases[i].position);
        g_assert_true(gimp_item_get_visible(owner) && gimp_item_get_visible(top));

        Problem problem = {values, NULL, "blur space=stored"};
        g_autoptr(WpImage) shown = get_pixels(layer, srgb8(3));
        shown->format.space = cases[i].space; /* the layer holds the same numbers */
        assert_matches_reference(problem, shown);
        run_recipe(cases[i].drawable, "blur target=replace");
        assert_layer_matches(cases[i].drawable, problem);
    }
}

static void test_indexed_images(void)
{
    static const char *const recipes[] = {"blur convert=yes", "blur convert=yes target=replace",
                                          "blur convert=yes source=merged"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) photo = image_noise(140, 50, srgb8(i ? 4 : 3), i);
        gint32 source = new_image_with(photo), image = gimp_item_get_image(source);
        gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_GENERATE,
                                   16, FALSE, FALSE, "");
        g_autoptr(WpImage) colors = get_pixels(source, photo->format);

        assert_refused(image, source, "blur", "*indexed*convert=yes*");
        assert_refused(image, source, "blur target=replace", "*indexed*convert=yes*");
        g_assert_cmpint(run_recipe(source, "blur target=none convert=yes"), ==, -1);
        g_assert_false(gimp_image_is_dirty(image));

        gint32 layer = run_recipe(source, recipes[i]);
        g_assert_cmpint(gimp_image_base_type(image), ==, GIMP_RGB);
        assert_layer_matches(layer < 0 ? source : layer, (Problem){colors, NULL, "blur"});
    }
}

static void test_report_file(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(3), 1);
    gint32 source = new_image_with(pixels);
    gimp_item_set_name(source, "a \"b\" <c>");
    g_autofree char *path = g_build_filename(gimp_directory(), "my report.json", NULL);
    g_autofree char *recipe = g_strdup_printf("sobel report=\"%s\"", path);
    gint32 layer = run_recipe(source, recipe);

    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autofree char *pattern = g_strdup_printf(
        "*\"version\" : 1,*\"source\" : \"a \\\"b\\\" <c>\",*\"layer\" : %d,*\"op\" : \"sobel\"*",
        layer);
    g_assert_true(g_pattern_match_simple(pattern, text));
}

void add_filter_tests(void)
{
    g_test_add_func("/gimp/every-precision", test_every_precision);
    g_test_add_func("/gimp/each-procedure", test_each_procedure);
    g_test_add_func("/gimp/sobel-agrees-with-gimps-own", test_sobel_agrees_with_gimps_own);
    g_test_add_func("/gimp/layer-equals-replace", test_layer_equals_replace);
    g_test_add_func("/gimp/inside", test_inside);
    g_test_add_func("/gimp/masks-and-channels", test_masks_and_channels);
    g_test_add_func("/gimp/indexed-images", test_indexed_images);
    g_test_add_func("/gimp/report-file", test_report_file);
}
