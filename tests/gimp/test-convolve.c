/* The procedure `convolve`: its kernels, and stacks of layers. */
#include "fixtures.h"

static Answer call_convolve(gint32 drawable, int width, int count, const double *values,
                            const char *options)
{
    g_autofree char *all = with_device(options);
    int returned = 0;
    GimpParam *answer =
        gimp_run_procedure("plug-in-warpaint-convolve", &returned, GIMP_PDB_INT32,
                           GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE, gimp_item_get_image(drawable),
                           GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_INT32, width, GIMP_PDB_INT32,
                           count, GIMP_PDB_FLOATARRAY, values, GIMP_PDB_STRING, all, GIMP_PDB_END);
    return answer_of(answer, returned);
}

static const double lopsided[] = {1, 2, 3, 4, 5, 0.5};
#define LOPSIDED "convolve kernel=1,2,3;4,5,0.5"

static void test_every_source_of_a_kernel(void)
{
    WpFormat format = format_of(WP_FLOAT, WP_PERCEPTUAL, 3);
    g_autoptr(WpImage) pixels = image_noise(150, 140, format, 1);
    gint32 source = new_image_with(pixels), image = gimp_item_get_image(source);
    g_autoptr(WpImage) painted = image_noise(3, 2, format, 0);
    for (int i = 0; i < 6; i++)
        sample_set(painted, i % 3, i / 3, (Color){{lopsided[i], lopsided[i], lopsided[i]}});
    gint32 kernel = add_layer(image, add_group(image, 0), painted, 50, 60);
    gimp_item_set_name(kernel, "PSF #1");
    gimp_item_set_visible(kernel, FALSE);

    g_autofree char *path = g_build_filename(gimp_directory(), "my kernel.csv", NULL);
    g_assert_true(g_file_set_contents(path, "Title\r\n1;2;3\r\n4;5;0,5\r\n", -1, NULL));
    g_autofree char *from_file = g_strdup_printf("kernel=\"file:%s\"", path);
    const char *options[] = {"method=fft", from_file, "kernel=\"layer:PSF #1\""};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_auto(Answer) answer = call_convolve(source, i ? 0 : 3, i ? 0 : 6, lopsided, options[i]);
        g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
        g_assert_nonnull(strstr(answer.text, i ? "\"method\":\"direct\"" : "\"method\":\"fft\""));
        assert_layer_matches(answer.layer, (Problem){pixels, NULL, LOPSIDED});
    }
}

static void test_bad_kernels(void)
{
    g_autoptr(WpImage) pixels = image_noise(4096, 2, srgb8(3), 1);
    gint32 layer = new_image_with(pixels), image = gimp_item_get_image(layer);
    assert_refused(image, layer, "convolve kernel=layer:PSF", "kernel=layer:PSF: *no such layer");
    assert_refused(image, layer, "convolve kernel=layer:Photo", "*4096×2*1 to 4095");

    static const double with_nan[] = {1, 1, 1, NAN};
    static const struct {
        int width, count;
        const double *values;
        const char *options, *pattern;
    } cases[] = {
        {4, 6, lopsided, "", "*6 values do not fill rows of width 4"},
        {0, 6, lopsided, "", "*width 0"},
        {2, 4, with_nan, "", "*row 2, column 2*"},
        {3, 6, lopsided, "kernel=sharpen", "*given twice*"},
        {0, 0, lopsided, "", "convolve needs a kernel*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Answer) answer =
            call_convolve(layer, cases[i].width, cases[i].count, cases[i].values, cases[i].options);
        g_assert_cmpint(answer.status, ==, GIMP_PDB_CALLING_ERROR);
        g_assert_true(g_pattern_match_simple(cases[i].pattern, answer.text));
    }
    g_assert_false(gimp_image_is_dirty(image));
}

/* More than is read at a time, with one layer of another size among them. */
static void test_stack_of_layers(void)
{
    enum { FRAMES = 12, SIDE = 2048, PATCH = 40 };
    WpFormat format = format_of(WP_FLOAT, WP_LINEAR, 1);
    gint32 image = new_image(SIDE, SIDE, format), layers[FRAMES];
    g_autoptr(GPtrArray) patches = g_ptr_array_new_with_free_func((GDestroyNotify)wp_image_free);
    for (int i = 0; i < FRAMES; i++) {
        g_ptr_array_add(patches, image_noise(PATCH, PATCH, format, i));
        layers[i] = add_layer(image, 0, patches->pdata[i], 0, 0);
        gimp_context_set_background(&(GimpRGB){0, 0, 0, 1});
        if (i != 9)
            gimp_layer_resize_to_image_size(layers[i]);
    }
    run_recipe(layers[0], LOPSIDED " edge=zero method=fft source=layers");
    g_assert_cmpint(count_layers(image), ==, 2 * FRAMES);

    int count = 0;
    g_autofree gint32 *all = gimp_image_get_layers(image, &count);
    for (int i = 0; i < FRAMES; i++) {
        gint32 result = all[gimp_image_get_item_position(image, layers[i]) - 1];
        gimp_layer_resize(result, PATCH, PATCH, 0, 0);
        assert_layer_matches(result, (Problem){patches->pdata[i], NULL, LOPSIDED " edge=zero"});
    }
    gimp_image_delete(image);
}

void add_convolve_tests(void)
{
    g_test_add_func("/gimp/every-source-of-a-kernel", test_every_source_of_a_kernel);
    g_test_add_func("/gimp/bad-kernels", test_bad_kernels);
    g_test_add_func("/gimp/stack-of-layers", test_stack_of_layers);
}
