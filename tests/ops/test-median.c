/* The median against a plain sort of each window, to the bit. */
#include "tests/support/devices.h"
#include "tests/support/picture.h"
#include "tests/support/watch.h"

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};

typedef struct {
    int radius;
    bool is_square;
    int percentile; /* in tenths */
    int edge;       /* counted round and round */
} Window;

static char *spell(Window window)
{
    return g_strdup_printf("median radius=%d shape=%s percentile=%d.%d edge=%s", window.radius,
                           window.is_square ? "square" : "disc", window.percentile / 10,
                           window.percentile % 10, edges[window.edge % 4]);
}

/* A value has rank k if at most k lie below it, and more than k are no greater. */
static void check_pixel(const WpImage *image, const Color *colors, Window window, WpPoint at,
                        Color got)
{
    int r = window.radius, below[4] = {0}, equal[4] = {0}, count[4] = {0};
    char edge = *edges[window.edge % 4];
    for (int dy = -r; dy <= r; dy++) {
        int y = resolve(at.y + dy, image->height, edge);
        for (int dx = -r; dx <= r; dx++) {
            if (!window.is_square && dx * dx + dy * dy > r * r + r)
                continue;
            int x = resolve(at.x + dx, image->width, edge);
            Color color = x < 0 || y < 0 ? (Color){{0, 0, 0, !image->format.has_alpha}}
                                         : colors[y * image->width + x];
            for (int c = color.v[3] <= 0 ? 3 : 0; c < 4; c++) {
                count[c]++;
                below[c] += color.v[c] < got.v[c] || (isnan(got.v[c]) && !isnan(color.v[c]));
                equal[c] += color.v[c] == got.v[c] || (isnan(got.v[c]) && isnan(color.v[c]));
            }
        }
    }
    for (int c = 0; c < 4; c++) {
        int rank = MIN(count[c] * window.percentile / 1000, count[c] - 1);
        if (count[c] ? rank < below[c] || rank >= below[c] + equal[c] : got.v[c] != 0)
            g_error("%s on %dx%d (component %d, %d channels): %g at (%d, %d) in channel %d has "
                    "rank %d, not %d",
                    spell(window), image->width, image->height, image->format.component,
                    wp_format_channels(image->format), got.v[c], at.x, at.y, c, below[c], rank);
    }
}

/* Of large windows it checks as many as it can afford, all over the image. */
static void check_result(const WpImage *image, Window window, const WpImage *result)
{
    enum { BUDGET = 3000000 };
    int pixels = image->width * image->height, side = 2 * window.radius + 1;
    g_autofree Color *colors = g_new0(Color, pixels);
    for (int i = 0; i < pixels; i++)
        colors[i] = sample_get(image, i % image->width, i / image->width);
    int count = MIN(pixels, BUDGET / (side * side));
    for (int k = 0; k < count; k++) {
        int i = count == pixels ? k : g_test_rand_int_range(0, pixels);
        WpPoint at = {i % image->width, i / image->width};
        check_pixel(image, colors, window, at, sample_get(result, at.x, at.y));
    }
}

static void check(Device *device, const WpImage *image, Window window)
{
    g_autofree char *steps = spell(window);
    g_autoptr(WpImage) result = run_steps(device, steps, image);
    check_result(image, window, result);
    if (g_str_equal(device->kind, "cuda")) {
        g_autoptr(WpResult) whole = run_plainly(steps, (WpInput){.image = image});
        assert_same_pixels(result, whole->image);
    }
}

static WpFormat nth_format(int index)
{
    static const WpComponent components[] = {WP_U8, WP_FLOAT, WP_U16};
    return format_of(components[index % 3], (WpSpace)(index % 2), index / 3 % 4 + 1);
}

static int nth_percentile(int index)
{
    static const int tenths[] = {500, 0, 500, 1000, 333, 500, 999};
    return tenths[index % G_N_ELEMENTS(tenths)];
}

static void test_small_windows(Device *device)
{
    int turn = 0;
    for (int f = 0; f < 12; f++) {
        g_autoptr(WpImage) image =
            image_noise(f % 2 ? 1603 : 37, f % 2 ? 21 : 135, nth_format(f), f);
        for (int i = 0; i < 8; i++, turn++) {
            int radius = i < 6 ? 1 + i / 2 : 7;
            check(device, image, (Window){radius, i % 2, 500, turn + f});
            check(device, image, (Window){radius, i % 2, nth_percentile(turn), turn / 4});
        }
    }
}

static void test_every_radius(Device *device)
{
    for (int radius = 1; radius <= 100; radius++) {
        g_autoptr(WpImage) image =
            image_noise(70 + 3 * radius, 67 + radius % 9 * 8, nth_format(radius % 11), radius);
        check(device, image, (Window){radius, radius / 2 % 2, nth_percentile(radius), radius});
    }
}

static void test_tile_seams(Device *device)
{
    for (int i = 0; i < 6; i++) {
        g_autoptr(WpImage) image = image_noise(401, 363, nth_format(i % 3 + i / 3 * 9), i);
        check(device, image, (Window){i < 3 ? 100 : 17, i % 2, 500, i});
    }
}

/* The CPU has a way of its own for them, in larger tiles. */
static void test_squares_of_bytes(Device *device)
{
    static const int radii[] = {8, 9, 31, 100};
    for (int i = 0; i < 8; i++) {
        g_autoptr(WpImage) image =
            image_noise(i < 4 ? 531 : 23, i < 4 ? 19 : 277, srgb8(1 + (i + i / 4) % 4), i);
        check(device, image, (Window){radii[i % 4], true, nth_percentile(i), i});
    }
}

static void test_radius_beyond_the_image(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {2, 3}, {77, 1}, {1, 77}}, radii[] = {1, 2, 5, 100};
    for (int i = 0; i < 64; i++) {
        g_autoptr(WpImage) image = image_noise(sizes[i % 4][0], sizes[i % 4][1], nth_format(i), i);
        check(device, image, (Window){radii[i / 4 % 4], i % 3, nth_percentile(i), i / 16});
    }
}

static void test_wild_values_have_their_ranks(Device *device)
{
    static const double values[] = {NAN, -NAN, INFINITY, -INFINITY, 1e-42, -1e-42, -3e38, 0};
    g_autoptr(WpImage) image = image_noise(90, 70, floats(3), 1);
    for (int i = 0; i < 90 * 70 * 3; i++)
        if (i < 90 * 20 * 3 || g_test_rand_bit())
            ((float *)image->pixels)[i] = (float)values[g_test_rand_int_range(0, i < 3000 ? 2 : 8)];
    for (int i = 0; i < 14; i++)
        check(device, image, (Window){1 + i % 4, false, nth_percentile(i), i});
}

/* They go as floats, which hold every half, and these levels of the others. */
static void test_other_precisions(Device *device)
{
    for (WpComponent component = WP_U32; component <= WP_DOUBLE; component++) {
        g_autoptr(WpImage) image =
            image_filled(40, 30, format_of(component, WP_PERCEPTUAL, 3), (Color){0});
        for (int i = 0; i < 40 * 30; i++)
            sample_set(image, i % 40, i / 40, (Color){{i * 7 % 16 / 32.0, i % 3 / 4.0, 1, 1}});
        check(device, image, (Window){2, false, 500, 0});
        check(device, image, (Window){4, true, 200, 1});
    }
}

static void test_in_a_recipe(Device *device)
{
    g_autoptr(WpImage) image = image_noise(60, 50, srgb8(3), 1);
    g_autoptr(WpImage) once = run_steps(device, "median", image);
    g_autoptr(WpImage) twice = run_steps(device, "median radius=4", once);
    g_autoptr(WpImage) chained =
        run_steps(device, "median blur sigma=0 median radius=0 median radius=4", image);
    assert_same_pixels(chained, twice);

    g_autoptr(WpImage) selection = image_filled(60, 50, format_of(WP_U8, WP_LINEAR, 1), (Color){0});
    WpRect box = {20, 9, 11, 7};
    image_fill_box(selection, box.x, box.y, box.width, box.height, (Color){{1}});
    g_autoptr(WpResult) selected =
        run_input(device, "median", (WpInput){.image = image, .selection = selection});
    g_autoptr(WpImage) inside = wp_image_crop(once, box, NULL);
    wp_image_paste(image, inside, box.x, box.y);
    assert_same_pixels(selected->image, image);
}

static void test_little_memory(Device *device)
{
    MemoryWatch *memory = watch_memory(backend_of(device));
    for (int i = 0; i < 2; i++) {
        g_autoptr(WpImage) image = image_noise(i ? 500 : 1100, i ? 400 : 700, nth_format(6 + i), i);
        Window window = {12, false, 500, i};
        g_autofree char *steps = spell(window);
        g_autofree char *limited = g_strconcat(steps, " memory=2", NULL);
        g_autoptr(WpImage) result = run_steps(device, limited, image);
        check_result(image, window, result);
    }
    g_assert_cmpuint(memory->peak, <=, 2 << 20);
}

/* It takes several batches of tiles. */
static void test_large_image(Device *device)
{
    g_autoptr(WpImage) image = image_noise(3000, 2100, format_of(WP_U16, WP_LINEAR, 3), 1);
    Window window = {6, false, 500, 0};
    g_autofree char *steps = spell(window);
    g_autoptr(WpImage) result = run_steps(device, steps, image);
    check_result(image, window, result);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("small-windows", test_small_windows);
    add_slow_test("every-radius", test_every_radius);
    add_test_on_each_device("tile-seams", test_tile_seams);
    add_test_on_each_device("squares-of-bytes", test_squares_of_bytes);
    add_test_on_each_device("beyond-the-image", test_radius_beyond_the_image);
    add_test_on_each_device("wild-values", test_wild_values_have_their_ranks);
    add_test_on_each_device("other-precisions", test_other_precisions);
    add_test_on_each_device("in-a-recipe", test_in_a_recipe);
    add_test_on_each_gpu("little-memory", test_little_memory);
    add_test_on_gpu("large-image", test_large_image);
    return g_test_run();
}
