#include "fixtures.h"

const char *test_device;

void answer_clear(Answer *answer)
{
    g_clear_pointer(&answer->text, g_free);
}

Answer answer_of(GimpParam *values, int count)
{
    Answer answer = {values[0].data.d_status, -1, NULL};
    if (count > 1 && values[1].type == GIMP_PDB_LAYER)
        answer.layer = values[1].data.d_layer;
    for (int i = 1; i < count && !answer.text; i++)
        if (values[i].type == GIMP_PDB_STRING)
            answer.text = g_strdup(values[i].data.d_string);
    gimp_destroy_params(values, count);
    return answer;
}

char *with_device(const char *options)
{
    return strstr(options, "device=") ? g_strdup(options)
                                      : g_strdup_printf("%s device=%s", options, test_device);
}

Answer call_run(gint32 image, gint32 drawable, const char *recipe)
{
    g_autofree char *options = with_device(recipe);
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        "plug-in-warpaint-run", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        image, GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_STRING, options, GIMP_PDB_END);
    return answer_of(values, count);
}

gint32 run_recipe(gint32 drawable, const char *recipe)
{
    g_auto(Answer) answer = call_run(gimp_item_get_image(drawable), drawable, recipe);
    if (answer.status != GIMP_PDB_SUCCESS)
        g_error("%s: %s", recipe, answer.text);
    g_autofree char *device = g_strdup_printf("\"device\":\"%s\"", test_device);
    g_assert_nonnull(strstr(answer.text, device));
    return answer.layer;
}

int count_layers(gint32 image)
{
    int count = 0;
    g_free(gimp_image_get_layers(image, &count));
    return count;
}

gint32 next_item_id(gint32 image)
{
    gint32 probe = gimp_vectors_new(image, "Probe");
    gimp_item_delete(probe);
    return probe + 1;
}

int count_items_since(gint32 image, gint32 first)
{
    int count = 0;
    for (gint32 item = first, end = next_item_id(image); item < end; item++)
        count += gimp_item_is_valid(item);
    return count;
}

void assert_refused(gint32 image, gint32 drawable, const char *recipe, const char *pattern)
{
    int layers = count_layers(image);
    gimp_image_clean_all(image);
    g_auto(Answer) answer = call_run(image, drawable, recipe);
    g_assert_cmpint(answer.status, !=, GIMP_PDB_SUCCESS);
    if (!g_pattern_match_simple(pattern, answer.text))
        g_test_fail_printf("'%s' does not match '%s'", answer.text, pattern);

    /* Any undo step would have made it dirty. */
    g_assert_false(gimp_image_is_dirty(image));
    g_assert_cmpint(count_layers(image), ==, layers);
}

gint32 new_image(int width, int height, WpFormat format)
{
    static const GimpPrecision precisions[][2] = {
        [WP_U8] = {GIMP_PRECISION_U8_LINEAR, GIMP_PRECISION_U8_GAMMA},
        [WP_U16] = {GIMP_PRECISION_U16_LINEAR, GIMP_PRECISION_U16_GAMMA},
        [WP_U32] = {GIMP_PRECISION_U32_LINEAR, GIMP_PRECISION_U32_GAMMA},
        [WP_HALF] = {GIMP_PRECISION_HALF_LINEAR, GIMP_PRECISION_HALF_GAMMA},
        [WP_FLOAT] = {GIMP_PRECISION_FLOAT_LINEAR, GIMP_PRECISION_FLOAT_GAMMA},
        [WP_DOUBLE] = {GIMP_PRECISION_DOUBLE_LINEAR, GIMP_PRECISION_DOUBLE_GAMMA}};
    return gimp_image_new_with_precision(width, height, format.colors == 3 ? GIMP_RGB : GIMP_GRAY,
                                         precisions[format.component][format.space]);
}

gint32 add_layer(gint32 image, gint32 parent, const WpImage *pixels, int x, int y)
{
    GimpImageType opaque = pixels->format.colors == 3 ? GIMP_RGB_IMAGE : GIMP_GRAY_IMAGE;
    gint32 layer = gimp_layer_new(image, "Photo", pixels->width, pixels->height,
                                  opaque + pixels->format.has_alpha, 100, GIMP_LAYER_MODE_NORMAL);
    put_pixels(layer, pixels);
    gimp_image_insert_layer(image, layer, parent, 0);
    gimp_layer_set_offsets(layer, x, y);
    return layer;
}

gint32 add_group(gint32 image, gint32 parent)
{
    gint32 group = gimp_layer_group_new(image);
    gimp_image_insert_layer(image, group, parent, 0);
    return group;
}

gint32 new_image_with(const WpImage *pixels)
{
    return add_layer(new_image(pixels->width, pixels->height, pixels->format), 0, pixels, 0, 0);
}

static const Babl *babl_of(WpFormat format)
{
    static const char *const types[] = {"u8", "u16", "u32", "half", "float", "double"};
    static const char *const colors[][2] = {{"Y", "Y'"}, {"RGB", "R'G'B'"}};
    g_autofree char *name = g_strdup_printf("%s%s %s", colors[format.colors == 3][format.space],
                                            format.has_alpha ? "A" : "", types[format.component]);
    return babl_format(name);
}

void put_pixels(gint32 drawable, const WpImage *pixels)
{
    GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
    gegl_buffer_set(buffer, NULL, 0, babl_of(pixels->format), pixels->pixels, GEGL_AUTO_ROWSTRIDE);
    g_object_unref(buffer);
    gimp_drawable_update(drawable, 0, 0, pixels->width, pixels->height);
}

WpImage *get_pixels(gint32 drawable, WpFormat format)
{
    WpImage *pixels =
        wp_image_new(gimp_drawable_width(drawable), gimp_drawable_height(drawable), format, NULL);
    GeglBuffer *buffer = gimp_drawable_get_buffer(drawable);
    gegl_buffer_get(buffer, NULL, 1, babl_of(format), pixels->pixels, GEGL_AUTO_ROWSTRIDE,
                    GEGL_ABYSS_NONE);
    g_object_unref(buffer);
    return pixels;
}

void assert_pixels(gint32 drawable, const WpImage *wanted)
{
    g_autoptr(WpImage) got = get_pixels(drawable, wanted->format);
    assert_same_pixels(got, wanted);
}

void assert_layer_matches(gint32 drawable, Problem problem)
{
    g_autoptr(WpImage) got = get_pixels(drawable, problem.image->format);
    assert_matches_reference(problem, got);
}

void assert_alike(gint32 a, gint32 b)
{
    g_autoptr(WpImage) first = get_pixels(a, srgb8(4));
    g_autoptr(WpImage) second = get_pixels(b, srgb8(4));
    g_assert_true(first->width == second->width && first->height == second->height);
    for (int i = 0; i < first->width * first->height * 4; i++)
        if (i % 4 == 3 || first->pixels[i | 3] > 0)
            g_assert_cmpint(abs(first->pixels[i] - second->pixels[i]), <=, 1);
}
