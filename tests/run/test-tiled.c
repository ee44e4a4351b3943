/* Images that exceed the GPU's memory, and jobs that exceed the host's. */
#include "tests/support/drawings.h"
#include "tests/support/fields.h"
#include "tests/support/kernels.h"
#include "tests/support/mazes.h"
#include "tests/support/watch.h"

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};

static MemoryWatch *memory;

static void start_watching(Device *device)
{
    memory = watch_memory(backend_of(device));
}

static WpResult *run_within(Device *device, const char *steps, int mebibytes, WpInput input)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strdup_printf("%s device=cuda memory=%d", steps, mebibytes);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    memory->peak = 0;
    WpResult *result = wp_run(device->devices, recipe, &input, NULL, &error);
    if (error)
        g_error("%.80s: %s", steps, error->message);
    g_assert_cmpuint(memory->peak, <=, (size_t)mebibytes << 20);
    g_assert_cmpuint(memory->used, ==, 0);
    return result;
}

static void check_untiled(Device *device, const char *steps, WpInput input)
{
    g_autoptr(WpResult) whole = run_input(device, steps, input);
    g_autoptr(WpResult) tiles = run_within(device, steps, 2, input);
    g_assert_cmpstr(tiles->device, ==, "cuda");
    g_assert_null(tiles->notice);
    assert_same_floats(tiles->image, whole->image, steps);
}

static void test_selection_and_nan(Device *device)
{
    g_autoptr(WpImage) image = image_noise(431, 317, floats(4), 1);
    g_autoptr(WpImage) selection = image_filled(431, 317, floats(1), (Color){{0.6}});
    image_fill_box(selection, 100, 50, 200, 100, (Color){{0}});
    start_watching(device);
    check_untiled(device, "blur sigma=4 inside=yes sobel",
                  (WpInput){.image = image, .selection = selection});
    sample_set(image, 200, 100, (Color){{NAN, 0, 0, 1}});
    check_untiled(device, "convolve kernel=disc:9 method=fft", (WpInput){.image = image});
}

static void test_every_format_matches_the_reference(Device *device)
{
    start_watching(device);
    for (WpComponent type = WP_U8; type <= WP_DOUBLE; type++) {
        WpFormat format = format_of(type, WP_PERCEPTUAL, 4 - (int)type % 4);
        int height = (3 << 20) / 2 / 600 / (int)wp_format_bytes(format);
        g_autoptr(WpImage) image = image_noise(600, height, format, type);
        const char *steps = type % 2 ? "blur sigma=1.5" : "convolve kernel=1,2;4,3 method=fft";
        g_autoptr(WpResult) result = run_within(device, steps, 2, (WpInput){.image = image});
        assert_matches_reference((Problem){image, NULL, steps}, result->image);
    }
}

static void test_kernel_beyond_the_memory(Device *device)
{
    g_autoptr(WpImage) image = image_noise(700, 600, floats(1), 1);
    g_autofree char *kernel = kernel_text(801, 799, KERNEL_SPARSE);
    g_autofree char *steps = g_strconcat("convolve edge=mirror kernel=", kernel, NULL);
    start_watching(device);
    g_autoptr(WpResult) result = run_within(device, steps, 3, (WpInput){.image = image});
    assert_matches_reference((Problem){image, NULL, steps}, result->image);
}

/* The docs promise that 64 MiB are enough for anything. */
static void test_longest_lines(Device *device)
{
    static const char *const recipes[] = {"blur sigma=9", "box-blur radius=5000 radius-y=200"};
    WpFormat doubles = format_of(WP_DOUBLE, WP_LINEAR, 4);
    start_watching(device);
    for (int i = 0; i < 3; i++) {
        g_autoptr(WpImage) image = image_filled(i % 2 ? 2 : WP_MAX_SIDE, i % 2 ? WP_MAX_SIDE : 2,
                                                doubles, (Color){{0.25, 0.5, 1, 1}});
        g_autoptr(WpResult) result =
            run_within(device, recipes[i / 2], 64, (WpInput){.image = image});
        assert_same_floats(result->image, image, recipes[i / 2]);
    }
}

static WpResult *run_mixed(Device *device, const char *steps, WpInput input)
{
    WpResult *result = run_within(device, steps, 2, input);
    g_assert_cmpstr(result->device, ==, "mixed");
    g_assert_nonnull(strstr(result->notice, "exceeds the GPU's memory"));
    return result;
}

static void test_fill_crosses_the_tiles(Device *device)
{
    start_watching(device);
    for (MazeKind kind = MAZE_SERPENTINE; kind < MAZE_KINDS; kind++) {
        g_autoptr(WpImage) maze = maze_new(kind, 1501, 1203);
        g_autoptr(WpImage) wanted = reference_flood(maze, 0, 0, false);
        g_autoptr(WpResult) result =
            run_mixed(device, "fill x=0 y=0 target=selection", (WpInput){.image = maze});
        g_assert_cmpmem(result->image->pixels, wp_image_bytes(result->image), wanted->pixels,
                        wp_image_bytes(wanted));
    }
}

static void check_same(Device *device, const char *steps, WpInput input)
{
    g_autoptr(WpResult) whole = run_input(device, steps, input);
    g_autoptr(WpResult) tiles = run_mixed(device, steps, input);
    const GArray *wanted = last_found(whole)->list, *got = last_found(tiles)->list;
    if (wanted) {
        g_assert_cmpuint(wanted->len, >, 0);
        g_assert_cmpmem(got->data, got->len * sizeof(double), wanted->data,
                        wanted->len * sizeof(double));
    } else {
        assert_same_pixels(tiles->image, whole->image);
    }
}

static void test_edges_and_lines_stay_global(Device *device)
{
    g_autoptr(WpImage) noise = image_noise(1003, 601, srgb8(4), 1),
                       page = page_new(1700, 1300, 1.5);
    g_autoptr(WpImage) half = image_filled(1700, 1300, srgb8(1), (Color){{0}});
    image_fill_box(half, 0, 0, 900, 1300, (Color){{1}});
    start_watching(device);
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        g_autofree char *steps = g_strdup_printf("canny sigma=%zu space=%s edge=%s", 1 + 3 * i,
                                                 i % 2 ? "linear" : "stored", edges[i]);
        check_same(device, steps, (WpInput){.image = noise});
    }
    check_same(device, "fill seeds=5,5;700,400;900,20 threshold=60", (WpInput){.image = noise});
    check_same(device, "fill regions=all close-gaps=3 grow=1", (WpInput){.image = page});
    check_same(device, "hough show=segments", (WpInput){.image = page, .selection = half});
    check_same(device, "canny hough detect=given", (WpInput){.image = page});
}

static void test_stars_stay_global(Device *device)
{
    g_auto(Field) field = field_new(1000, 800, 0.1, 0.005, 1);
    field_scatter(&field, 50, 3, 20, 200);
    start_watching(device);
    g_autoptr(WpResult) whole = run_input(device, "stars snr=8", (WpInput){.image = field.image});
    g_autoptr(WpResult) tiles = run_mixed(device, "stars snr=8", (WpInput){.image = field.image});
    const GArray *wanted = last_found(whole)->list, *got = last_found(tiles)->list;
    g_assert_cmpuint(count_matches(field.stars, got, 0.5), ==, field.stars->len);
    g_assert_cmpuint(got->len, ==, wanted->len);
    for (guint i = 0; i < count_stars(wanted); i++) {
        double distance = 0;
        nearest_star(got, star_at(wanted, i), &distance);
        g_assert_cmpfloat(distance, <, 1e-3);
    }
}

static struct {
    WpBackend working;
    size_t up, down;
} traffic;

static void count_upload(WpBackend *self, const void *host, const WpView *dst)
{
    traffic.up += dst->height > 1 ? wp_view_bytes(dst) : 0;
    traffic.working.upload(self, host, dst);
}

static void count_download(WpBackend *self, const WpView *src, void *host)
{
    traffic.down += wp_view_bytes(src);
    traffic.working.download(self, src, host);
}

static void count_send(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    traffic.up += wp_view_bytes(dst);
    traffic.working.send(self, part, dst, slot);
}

static void count_receive(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    traffic.down += wp_view_bytes(src);
    traffic.working.receive(self, src, part, slot);
}

/* The tests' own poison comes as one row, and does not count. Lists and tables are small. */
static void test_pixels_cross_once(Device *device)
{
    g_autoptr(WpImage) page = page_new(2400, 2000, 1);
    traffic.working = *backend_of(device);
    backend_of(device)->upload = count_upload;
    backend_of(device)->download = count_download;
    backend_of(device)->send = count_send;
    backend_of(device)->receive = count_receive;
    traffic.up = traffic.down = 0;
    g_autoptr(WpImage) result = run_steps(
        device, "blur sigma=1 sobel convolve kernel=disc:9 hough fill x=1 y=1 blur flatten", page);
    g_assert_cmpuint(traffic.up / wp_image_bytes(page), ==, 1);
    g_assert_cmpuint(traffic.down / wp_image_bytes(result), ==, 1);
    g_assert_cmpfloat((double)traffic.up + traffic.down, <, 2.1 * wp_image_bytes(page));
}

/* The pixels are never touched, so they need not be there. */
static void test_host_refuses_at_once(void)
{
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("blur stars target=none", NULL);
    WpImage vast = {NULL, WP_MAX_SIDE, WP_MAX_SIDE, floats(4)};
    g_autoptr(GError) error = NULL;
    g_assert_null(wp_run(devices, recipe, &(WpInput){.image = &vast}, NULL, &error));
    g_assert_error(error, WP_ERROR, WP_ERROR_MEMORY);
    g_assert_true(
        g_pattern_match_simple("*needs at least 11.0*TiB of memory*only*", error->message));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_gpu("selection-and-nan", test_selection_and_nan);
    add_test_on_each_gpu("every-format", test_every_format_matches_the_reference);
    add_test_on_each_gpu("kernel-beyond-the-memory", test_kernel_beyond_the_memory);
    add_test_on_each_gpu("longest-lines", test_longest_lines);
    add_test_on_each_gpu("fill", test_fill_crosses_the_tiles);
    add_test_on_each_gpu("edges-and-lines", test_edges_and_lines_stay_global);
    add_test_on_each_gpu("stars", test_stars_stay_global);
    add_test_on_each_gpu("pixels-cross-once", test_pixels_cross_once);
    g_test_add_func("/host/refuses-at-once", test_host_refuses_at_once);
    return g_test_run();
}
