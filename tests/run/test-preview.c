/* The preview shows what a run gives, at any zoom and after any fault. */
#include "core/run/preview.h"
#include "tests/support/devices.h"
#include "tests/support/faults.h"
#include "tests/support/picture.h"

static WpResult *update(WpPreview *preview, const char *steps, const char *device, GError **error)
{
    g_autofree char *text = g_strdup_printf("%s device=%s", steps, device);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    g_assert_true(wp_recipe_prepare(recipe, NULL, NULL));
    return wp_preview_update(preview, recipe, error);
}

static double overlap(double from, double size, int pixel)
{
    return MAX(0, MIN(from + size, pixel + 1) - MAX(from, pixel));
}

/* Premultiplied light. `below` may be NULL. */
static Color light_at(const WpImage *above, const WpImage *below, int x, int y)
{
    Color sum = {{0}};
    for (const WpImage *layer = above; layer; layer = layer == above ? below : NULL) {
        Color color = sample_get(layer, x, y);
        double share = CLAMP(color.v[3], 0, 1) * (1 - sum.v[3]);
        for (int c = 0; c < 3; c++)
            sum.v[c] +=
                share * recode(CLAMP(color.v[c], 0, 1), layer->format.space == WP_LINEAR, true);
        sum.v[3] += share;
    }
    return sum;
}

static void assert_shows(WpPreview *preview, bool at_result, WpViewport view, const WpImage *above,
                         const WpImage *below)
{
    g_autoptr(WpImage) shown = wp_preview_look(preview, view, at_result, NULL);
    for (int at = 0; at < view.width * view.height; at++) {
        int column = at % view.width, row = at / view.width;
        double size = 1 / view.zoom, left = view.x + column * size, top = view.y + row * size,
               area = 0;
        Color sum = {{0}}, got = light_at(shown, NULL, column, row);
        for (int y = MAX(0, (int)top); y < MIN(top + size, above->height); y++) {
            for (int x = MAX(0, (int)left); x < MIN(left + size, above->width); x++) {
                double weight = overlap(left, size, x) * overlap(top, size, y);
                for (int c = 0; c < 4; c++)
                    sum.v[c] += weight * light_at(above, below, x, y).v[c];
                area += weight;
            }
        }
        /* Near white, half a level is 0.0045 of the light, and alpha is rounded too. */
        for (int c = 0; c < 4; c++)
            g_assert_cmpfloat_with_epsilon(got.v[c], area > 0 ? sum.v[c] / area : 0, 0.007);
    }
}

static void test_any_zoom(Device *device)
{
    static const WpViewport views[] = {{0, 0, 1, 300, 20},
                                       {-8, -4, 0.25, 170, 14},
                                       {3.5, 2.25, 8, 40, 30},
                                       {1.25, 0, 0.8, 290, 9},
                                       {0, 0, 1 / 1024.0, 2, 1}};
    for (int i = 0; i < 6; i++) {
        g_autoptr(WpImage) image = image_noise(640, 45, format_of(i, i % 2, i % 4 + 1), i);
        g_autoptr(WpPreview) preview = wp_preview_new(device->devices, (WpInput){.image = image});
        g_autoptr(WpResult) result = update(preview, "sobel", device->kind, NULL);
        g_autoptr(WpImage) wanted = run_steps(device, "sobel", image);
        g_assert_cmpstr(result->device, ==, device->kind);
        for (size_t k = 0; k < G_N_ELEMENTS(views); k++) {
            assert_shows(preview, true, views[k], wanted, NULL);
            assert_shows(preview, false, views[k], image, NULL);
        }
    }
}

/* In this order the earlier fills are added to, kept, changed and dropped. */
static void test_sheets_and_selections(Device *device)
{
#define RED "fill seeds=3,3 threshold=120 color=#ff0000 "
#define GREEN "fill seeds=60,30 threshold=200 color=#00ff00 "
    static const char *const recipes[] = {RED,
                                          RED GREEN,
                                          RED GREEN "fill seeds=9,40 color=#0000ff",
                                          RED GREEN "fill seeds=9,40 threshold=150",
                                          RED GREEN,
                                          GREEN RED,
                                          RED GREEN "place=below",
                                          "canny",
                                          RED "target=replace",
                                          "stars snr=0 hough",
                                          RED GREEN};
    g_autoptr(WpImage) image = image_noise(90, 50, srgb8(4), 1),
                       selection = image_noise(90, 50, floats(1), 2);
    for (int at = 0; at < 90 * 50; at++)
        ((float *)selection->pixels)[at] = CLAMP(((float *)selection->pixels)[at], 0, 1);
    for (int selects = 0; selects < 2; selects++) {
        WpInput input = {.image = image,
                         .selection = selects ? selection : NULL,
                         .sheet = format_of(WP_U16, WP_PERCEPTUAL, 4)};
        g_autoptr(WpPreview) preview = wp_preview_new(device->devices, input);
        for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
            g_autoptr(WpResult) shown = update(preview, recipes[i], device->kind, NULL),
                                wanted = run_input(device, recipes[i], input);
            g_assert_cmpuint(shown->recipe->steps->len, ==, wanted->recipe->steps->len);
            bool is_sheet = wanted->image->format.component == WP_U16,
                 is_below = strstr(recipes[i], "below");
            assert_shows(preview, true, (WpViewport){0, 0, 1, 90, 50},
                         is_below ? image : wanted->image,
                         is_below   ? wanted->image
                         : is_sheet ? image
                                    : NULL);
        }
    }
}

static void test_other_targets(Device *device)
{
    g_autoptr(WpImage) image = image_filled(64, 48, srgb8(3), (Color){{0, 0, 0, 1}});
    image_fill_box(image, 30, 0, 1, 48, (Color){{1, 1, 1, 1}});
    g_autoptr(WpPreview) preview = wp_preview_new(device->devices, (WpInput){.image = image});
    WpViewport view = {0, 0, 1, 64, 48};

    wp_result_free(update(preview, "fill x=0 y=0 target=selection", device->kind, NULL));
    g_autoptr(WpImage) tinted = wp_preview_look(preview, view, true, NULL);
    g_assert_true(*wp_image_at(tinted, 5, 5) > 128 && *wp_image_at(tinted, 50, 5) == 0);

    g_autoptr(WpResult) votes = update(preview, "hough show=accumulator", device->kind, NULL);
    assert_shows(preview, true, (WpViewport){0, 0, 1, votes->image->width, votes->image->height},
                 votes->image, NULL);

    wp_result_free(update(preview, "hough target=path", device->kind, NULL));
    g_autoptr(WpImage) lines = run_steps(device, "hough", image);
    assert_shows(preview, true, view, lines, image);

    g_autoptr(GError) error = NULL;
    g_assert_null(update(preview, "fill x=99 y=0", device->kind, &error));
    g_assert_error(error, WP_ERROR, WP_ERROR_INPUT);
    assert_shows(preview, true, view, image, NULL);
}

static int uploads;
static void (*real_upload)(WpBackend *self, const void *host, const WpView *dst);

static void count_upload(WpBackend *self, const void *host, const WpView *dst)
{
    uploads += dst->width == 900; /* poisoning goes as one row of bytes */
    real_upload(self, host, dst);
}

static void test_source_stays_while_it_fits(Device *device)
{
    g_autoptr(WpImage) image = image_noise(900, 700, srgb8(4), 1);
    uploads = 0;
    real_upload = backend_of(device)->upload;
    backend_of(device)->upload = count_upload;
    g_autoptr(WpPreview) preview = wp_preview_new(device->devices, (WpInput){.image = image});
    for (int i = 0; i < 3; i++) {
        g_autoptr(WpResult) result = update(preview, i % 2 ? "blur" : "sobel", "auto", NULL);
        g_assert_cmpstr(result->device, ==, "cuda");
    }
    g_assert_cmpint(uploads, ==, 1);

    g_autoptr(WpImage) wanted = run_steps(device, "blur sobel", image);
    g_autoptr(WpResult) tiled = update(preview, "blur sobel memory=1", "cuda", NULL);
    g_assert_cmpstr(tiled->device, ==, "cuda");
    assert_shows(preview, true, (WpViewport){0, 0, 0.125, 100, 80}, wanted, NULL);

    g_autoptr(WpResult) starved = update(preview, "canny memory=1", "auto", NULL);
    g_assert_cmpstr(starved->device, ==, "cpu");
    g_assert_nonnull(starved->notice);
    g_autoptr(WpResult) back = update(preview, "blur sobel", "auto", NULL);
    g_assert_cmpstr(back->device, ==, "cuda");
    g_assert_null(back->notice);
    assert_shows(preview, true, (WpViewport){0, 0, 0.125, 100, 80}, wanted, NULL);
}

/* Whichever call it strikes, a fault costs the GPU one update. */
static void test_gpu_returns_after_a_fault(Device *device)
{
    g_autoptr(WpImage) image = image_noise(90, 50, srgb8(4), 1);
    g_autoptr(WpImage) wanted = run_steps(device, "blur sobel", image);
    fault_install(backend_of(device));
    for (int calls = 0; calls < 6; calls++) {
        g_autoptr(WpPreview) preview = wp_preview_new(device->devices, (WpInput){.image = image});
        fault_plant(FAULT_PASSING, calls);
        for (int i = 0; i < 2; i++) {
            g_autoptr(WpResult) result = update(preview, "blur sobel", "auto", NULL);
            g_assert_cmpstr(result->device, ==, i ? "cuda" : "cpu");
            g_assert_cmpstr(result->notice, ==, i ? NULL : FAULT_MESSAGE);
            assert_shows(preview, true, (WpViewport){0, 0, 1, 90, 50}, wanted, NULL);
        }
    }
}

static void test_cancel_and_no_gpu(void)
{
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(WpImage) image = image_noise(90, 50, srgb8(4), 1);
    g_autoptr(WpPreview) preview = wp_preview_new(devices, (WpInput){.image = image});
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("blur", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_autoptr(GError) cancelled = NULL, refused = NULL;
    wp_preview_watch(preview, (WpMonitor){.cancellable = cancellable});
    g_assert_null(wp_preview_update(preview, recipe, &cancelled));
    wp_preview_watch(preview, (WpMonitor){0});
    g_assert_error(cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_autoptr(WpResult) result = update(preview, "blur", "auto", NULL);
    g_assert_nonnull(strstr(result->notice, "without CUDA"));

    g_assert_null(update(preview, "blur", "cuda", &refused));
    g_assert_error(refused, WP_ERROR, WP_ERROR_DEVICE);
    assert_shows(preview, true, (WpViewport){0, 0, 1, 90, 50}, image, NULL);
}

static WpImage *sketch(WpPreview *preview, const char *steps, const char *device, WpViewport view)
{
    g_autofree char *text = g_strdup_printf("%s device=%s", steps, device);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    g_assert_true(wp_recipe_prepare(recipe, NULL, NULL));
    wp_preview_start(preview, recipe);
    return wp_preview_sketch(preview, recipe, view);
}

static void test_sketch(Device *device)
{
    static const char *const recipes[] = {"unsharp", "blur flatten mode=screen",
                                          "deconvolve iterations=3 noise=0"};
    static const WpViewport views[] = {{200, 150, 1, 60, 40}, {-5.5, 370.25, 3, 90, 120}};
    g_autoptr(WpImage) image = image_noise(500, 400, srgb8(3), 1),
                       soft = image_noise(500, 400, srgb8(1), 2);
    g_autoptr(WpPreview) preview =
        wp_preview_new(device->devices, (WpInput){.image = image, .selection = soft});
    for (size_t i = 0; i < G_N_ELEMENTS(recipes) * G_N_ELEMENTS(views); i++) {
        wp_result_free(update(preview, recipes[i / 2], device->kind, NULL));
        g_autoptr(WpImage) first = sketch(preview, recipes[i / 2], device->kind, views[i % 2]);
        g_autoptr(WpImage) later = wp_preview_look(preview, views[i % 2], true, NULL);
        for (size_t at = 0; at < wp_image_bytes(later); at++)
            g_assert_cmpint(abs(first->pixels[at] - later->pixels[at]), <=, 1);
    }
    g_assert_null(sketch(preview, "unsharp", device->kind, (WpViewport){0, 0, 0.5, 250, 200}));
    g_assert_null(sketch(preview, "hough", device->kind, views[0]));
    g_assert_null(sketch(preview, "deconvolve kernel=stars", device->kind, views[0]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("any-zoom", test_any_zoom);
    add_test_on_each_device("sheets-and-selections", test_sheets_and_selections);
    add_test_on_each_device("sketch", test_sketch);
    add_test_on_each_device("other-targets", test_other_targets);
    add_test_on_deferring_mock("sheets-and-selections", test_sheets_and_selections);
    add_test_on_each_gpu("source-stays", test_source_stays_while_it_fits);
    add_test_on_each_gpu("gpu-returns", test_gpu_returns_after_a_fault);
    g_test_add_func("/preview/cancel-and-no-gpu", test_cancel_and_no_gpu);
    return g_test_run();
}
