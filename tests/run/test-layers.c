/* Images as options, and results that are laid on a layer: in runs and in previews. */
#include "core/run/preview.h"
#include "tests/support/devices.h"
#include "tests/support/watch.h"

static const Color white = {{1, 1, 1, 1}}, black = {{0, 0, 0, 1}}, clear = {{0}};

static WpImage *copy_of(const WpImage *image, WpRect area)
{
    return wp_image_crop(image, area, NULL);
}

static void test_a_layer_is_cropped_with_the_source(Device *device)
{
    g_autoptr(WpImage) image = image_noise(300, 200, floats(3), 1),
                       depth = image_noise(400, 300, srgb8(1), 2);
    g_autoptr(WpImage) selection = image_filled(300, 200, floats(1), black);
    image_fill_box(selection, 200, 120, 30, 30, white);
    const char *steps = "lens-blur radius=6 depth=layer:depth x=3 y=4";
    put_layer("depth", copy_of(depth, (WpRect){70, 10, 300, 200}), 0, 0);
    g_autoptr(WpImage) whole = run_steps(device, steps, image);
    put_layer("depth", g_steal_pointer(&depth), -20, -40);
    g_autoptr(WpResult) result =
        run_input(device, steps, (WpInput){image, selection, .offset = {50, -30}});
    g_autoptr(WpImage) part = copy_of(whole, (WpRect){200, 120, 30, 30});
    wp_image_paste(image, part, 200, 120);
    assert_same_floats(result->image, image, steps);
}

static void test_a_selection_as_depth_masks_nothing(Device *device)
{
    g_autoptr(WpImage) image = image_noise(90, 70, floats(4), 1),
                       selection = image_noise(90, 70, format_of(WP_U8, WP_LINEAR, 1), 2);
    put_layer("selection", copy_of(selection, (WpRect){0, 0, 90, 70}), 0, 0);
    g_autoptr(WpResult) result = run_input(device, "lens-blur depth=selection",
                                           (WpInput){.image = image, .selection = selection});
    g_autoptr(WpImage) wanted = run_steps(device, "lens-blur depth=layer:selection", image);
    assert_same_pixels(result->image, wanted);
}

/* Three fields, parted by lines on x = 98 to 101 and 198 to 201. */
static WpImage *fields(WpFormat format)
{
    WpImage *image = image_filled(300, 400, format, white);
    image_fill_box(image, 98, 0, 4, 400, black);
    image_fill_box(image, 198, 0, 4, 400, black);
    return image;
}

#define LEFT "fill x=5 y=5 grow=4 color=#ff0000 "
#define MIDDLE "fill x=150 y=5 grow=4 color=#0000ff "
#define RIGHT "fill x=250 y=5 grow=4 color=#00ff0080 "
#define ERASE "fill x=150 y=5 grow=4 erase=yes "

static void test_a_second_sitting_goes_on(Device *device)
{
    g_autoptr(WpImage) image = fields(srgb8(3));
    put_layer("other", fields(srgb8(3)), 0, 0);
    g_autoptr(WpImage) at_once = run_steps(device, LEFT MIDDLE RIGHT, image);
    put_layer("flats", run_steps(device, LEFT "into=missing", image), 0, 0);
    g_autoptr(WpImage) later = run_steps(device, MIDDLE RIGHT "into=flats", image);
    assert_same_pixels(later, at_once);

    put_layer("flats", g_steal_pointer(&later), 0, 0);
    g_autoptr(WpImage) erased = run_steps(device, ERASE "into=flats", image);
    g_autoptr(WpImage) in_one = run_steps(device, LEFT MIDDLE RIGHT ERASE, image);
    image_fill_box(at_once, 100, 0, 100, 400, clear);
    assert_same_pixels(erased, at_once);
    assert_same_pixels(in_one, at_once);
    assert_steps_fail(ERASE "target=selection", image, "*cannot make a selection");
    assert_steps_fail("blur into=flats target=replace", image, "*needs target=layer");
}

static void test_the_rest_of_the_layer_keeps_its_bits(Device *device)
{
    static const char *const recipes[] = {"fill x=5 y=5 color=#000000 into=under",
                                          "blur sigma=0 into=under"};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        WpFormat format = format_of(component, WP_PERCEPTUAL, 4);
        g_autoptr(WpImage) image = fields(format),
                           selection = image_filled(300, 400, floats(1), black);
        image_fill_box(selection, 0, 10, 90, 20, white);
        put_layer("under", image_noise(300, 400, format, 1), 0, 0);
        for (int i = 0; i < 3; i++) {
            g_autoptr(WpImage) wanted = image_noise(300, 400, format, 1);
            g_autoptr(WpResult) result =
                run_input(device, recipes[i / 2],
                          (WpInput){.image = image, .selection = i ? selection : NULL});
            WpRect painted = i ? (WpRect){0, 10, 90, 20} : (WpRect){0, 0, 98, 400};
            g_assert_cmpfloat_with_epsilon(sample_get(result->image, 89, 29).v[1], i == 2, 1e-3);
            g_assert_cmpfloat_with_epsilon(sample_get(result->image, 89, 29).v[3], 1, 1e-6);
            g_autoptr(WpImage) part = copy_of(result->image, painted);
            wp_image_paste(wanted, part, painted.x, painted.y);
            assert_same_pixels(result->image, wanted);
        }
    }
}

static void update(WpPreview *preview, Device *device, const char *steps, WpRecipe **last)
{
    g_autofree char *text = g_strdup_printf("%s device=%s", steps, device->kind);
    WpRecipe *recipe = *last ? wp_recipe_parse(text, NULL) : prepare_steps(text, NULL);
    if (*last)
        wp_recipe_share_layers(recipe, *last);
    g_assert_true(wp_recipe_prepare(recipe, NULL, NULL));
    wp_recipe_free(*last);
    *last = recipe;
    g_autoptr(WpResult) result = wp_preview_update(preview, recipe, NULL);
    g_assert_nonnull(result);
}

static size_t bytes_sent;
static void (*real_send)(WpBackend *self, const guint8 *part, const WpView *dst, int slot);
static void (*real_upload)(WpBackend *self, const void *host, const WpView *dst);

static void count_send(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    bytes_sent += wp_view_bytes(dst);
    real_send(self, part, dst, slot);
}

static void count_upload(WpBackend *self, const void *host, const WpView *dst)
{
    bytes_sent +=
        dst->height > 1 ? wp_view_bytes(dst) : 0; /* one row is a table, or the tests' poison */
    real_upload(self, host, dst);
}

static void test_a_preview_keeps_its_layer(Device *device)
{
    WpBackend *gpu = backend_of(device);
    MemoryWatch *memory = watch_memory(gpu);
    real_send = gpu->send;
    real_upload = gpu->upload;
    gpu->send = count_send;
    gpu->upload = count_upload;
    g_autoptr(WpImage) image = image_noise(400, 300, srgb8(3), 1);
    put_layer("depth", image_noise(410, 300, srgb8(4), 2), -5, 0);
    WpPreview *preview = wp_preview_new(device->devices, (WpInput){.image = image});
    g_autoptr(WpRecipe) last = NULL;
    update(preview, device, "lens-blur radius=2 depth=layer:depth", &last);
    g_assert_cmpuint(bytes_sent, >, wp_image_bytes(image) * 2);
    bytes_sent = 0;
    for (int i = 0; i < 3; i++)
        update(preview, device, "lens-blur radius=3 depth=layer:depth focus=0.5", &last);
    g_assert_cmpuint(bytes_sent, <, wp_image_bytes(image) / 4);
    g_autoptr(WpImage) wanted =
        run_steps(device, "lens-blur radius=3 depth=layer:depth focus=0.5", image);
    g_autoptr(WpImage) shown =
        wp_preview_look(preview, (WpViewport){0, 0, 1, 400, 300}, true, NULL);
    for (int x = 0; x < 400; x++)
        g_assert_cmpmem(wp_image_at(shown, x, 99), 3, wp_image_at(wanted, x, 99), 3);
    wp_preview_free(preview);
    g_assert_cmpuint(memory->used, ==, 0);
}

static guint32 shown_at(WpPreview *preview, int x, bool at_result)
{
    g_autoptr(WpImage) shown =
        wp_preview_look(preview, (WpViewport){x, 9, 1, 1, 1}, at_result, NULL);
    return rgba_at(shown, 0, 0);
}

/* The paint lies on yellow paper, under black lines. */
static void test_a_preview_shows_the_stack(Device *device)
{
    g_autoptr(WpImage) image = fields(srgb8(3));
    g_autoptr(WpLayer) without = wp_layer_new(fields(srgb8(4)), (WpPoint){0, 0}),
                       light = wp_layer_new(fields(srgb8(4)), (WpPoint){0, 0});
    g_autoptr(WpLayer) dark =
        wp_layer_new(image_filled(300, 400, srgb8(4), black), (WpPoint){0, 0});
    image_fill_box(without->image, 102, 0, 96, 400, (Color){{1, 1, 0, 1}});
    put_layer("flats", run_steps(device, LEFT, image), 0, 0);
    g_autoptr(WpPreview) preview = wp_preview_new(device->devices, (WpInput){.image = image});
    g_autoptr(WpRecipe) last = NULL;
    update(preview, device, MIDDLE "into=flats", &last);
    wp_preview_set_backdrop(preview, (WpBackdrop){{without, dark, light}, wp_recipe_into(last)});
    static const struct {
        const char *steps;
        guint32 middle;
    } turns[] = {{MIDDLE RIGHT, 0x0000ffff},
                 {MIDDLE RIGHT ERASE, 0xffff00ff},
                 {MIDDLE RIGHT, 0x0000ffff},
                 {RIGHT, 0xffff00ff}};
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        g_autofree char *steps = g_strconcat(turns[i].steps, "into=flats", NULL);
        update(preview, device, steps, &last);
        g_assert_cmphex(shown_at(preview, 150, true), ==, turns[i].middle);
        g_assert_cmphex(shown_at(preview, 150, false), ==, 0xffff00ff);
        g_assert_cmphex(shown_at(preview, 50, i % 2), ==, 0xff0000ff);
        g_assert_cmphex(shown_at(preview, 99, true), ==, 0x000000ff);
    }
    g_assert_cmphex(wp_preview_pick(preview, (WpPoint){99, 9}), ==, 0xff0000ff);
    g_assert_cmphex(wp_preview_pick(preview, (WpPoint){250, 9}), ==, 0x00ff0080);
    g_assert_cmphex(wp_preview_pick(preview, (WpPoint){150, 9}), ==, 0xffff00ff);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("cropped", test_a_layer_is_cropped_with_the_source);
    add_slow_test("selection-as-depth", test_a_selection_as_depth_masks_nothing);
    add_test_on_each_device("second-sitting", test_a_second_sitting_goes_on);
    add_test_on_each_device("rest-keeps-its-bits", test_the_rest_of_the_layer_keeps_its_bits);
    add_test_on_each_gpu("preview-keeps-its-layer", test_a_preview_keeps_its_layer);
    add_test_on_each_device("preview-shows-the-stack", test_a_preview_shows_the_stack);
    return g_test_run();
}
