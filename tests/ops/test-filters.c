/* Every filter on every back end against the float64 reference, over whole images. */
#include "tests/support/devices.h"

typedef struct {
    const char *steps;
    const char *method;
} Case;

/* One case for each way through the back ends. */
static const Case paths[] = {
    {"blur sigma=2", "direct"},
    {"blur sigma=4.5", "direct"},
    {"blur sigma=1 sigma-y=2.5", "direct"},
    {"blur sigma=7.3", "resampled"},
    {"blur sigma=40 sigma-y=1", "resampled"},
    {"blur sigma=0 sigma-y=17", "resampled"},
    {"blur sigma=1500", "resampled"},
    {"box-blur radius=2", "direct"},
    {"box-blur radius=0 radius-y=12", "direct"},
    {"box-blur radius=13", "sums"},
    {"box-blur radius=3 radius-y=48", "sums"},
    {"box-blur radius=300 radius-y=0", "sums"},
    {"box-blur radius=5000", "sums"},
    {"sobel", NULL},
    {"sobel show=direction", NULL},
    {"sobel channels=gray sigma=1.5", NULL},
};

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};

static void check_case(Device *device, const WpImage *image, Case test, const char *key,
                       const char *value)
{
    g_autofree char *steps = g_strdup_printf("%s %s=%s", test.steps, key, value);
    check_problem(device, (Problem){image, NULL, steps}, test.method);
}

static void check_at_every_edge(Device *device, const WpImage *image, const Case *cases,
                                size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t e = 0; e < G_N_ELEMENTS(edges); e++)
            check_case(device, image, cases[i], "edge", edges[e]);
}

/* The formats that kernels read and write themselves. */
static WpFormat common_format(size_t index)
{
    const WpFormat formats[] = {
        format_of(WP_FLOAT, WP_LINEAR, 4), format_of(WP_FLOAT, WP_LINEAR, 1),
        format_of(WP_U8, WP_PERCEPTUAL, 4), format_of(WP_U8, WP_PERCEPTUAL, 3)};
    return formats[index];
}
enum { COMMON_FORMATS = 4 };

static void test_odd_sizes(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {2, 3}, {77, 1}, {1, 77}, {16, 32}, {41, 23}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        for (size_t f = 0; f < COMMON_FORMATS; f++) {
            g_autoptr(WpImage) image = image_noise(sizes[s][0], sizes[s][1], common_format(f), s);
            check_at_every_edge(device, image, paths, G_N_ELEMENTS(paths));
        }
    }
}

/* Long enough, each way, for several tiles of every kernel. */
static void test_tile_seams(Device *device)
{
    static const int sizes[][2] = {{2203, 9}, {7, 1301}, {531, 277}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
            for (size_t f = 0; f < 2; f++) {
                WpFormat format = common_format((i + s + 3 * f) % COMMON_FORMATS);
                g_autoptr(WpImage) image = image_noise(sizes[s][0], sizes[s][1], format, i);
                check_case(device, image, paths[i], "edge", edges[(i / 2 + s + f) % 4]);
            }
        }
    }
}

static void test_longest_side(Device *device)
{
    static const Case cases[] = {{"blur sigma=1", NULL},
                                 {"blur sigma=7", NULL},
                                 {"box-blur radius=20", NULL},
                                 {"sobel", NULL}};
    WpFormat format = format_of(WP_FLOAT, WP_LINEAR, 1);
    g_autoptr(WpImage) row = image_noise(WP_MAX_SIDE - 1, 1, format, 1);
    g_autoptr(WpImage) column = image_noise(1, WP_MAX_SIDE, format, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_case(device, row, cases[i], "edge", "wrap");
        check_case(device, column, cases[i], "edge", "clamp");
    }
}

static void test_every_format(Device *device)
{
    static const char *const spaces[] = {"linear", "perceptual", "stored"};
    static const Case cases[] = {{"blur sigma=1.2", "direct"},
                                 {"blur sigma=2 sigma-y=4", "direct"},
                                 {"blur sigma=8", "resampled"},
                                 {"box-blur radius=14", "sums"},
                                 {"sobel", NULL},
                                 {"sobel channels=gray", NULL}};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int layout = 0; layout < 8; layout++) {
            WpFormat format = format_of(component, (WpSpace)(layout / 4), layout % 4 + 1);
            g_autoptr(WpImage) image = image_noise(37, 21, format, layout);
            for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
                for (size_t s = 0; s < G_N_ELEMENTS(spaces); s++)
                    check_case(device, image, cases[i], "space", spaces[s]);
        }
    }
}

/* The GPU has a kernel for each short radius and format. */
static void test_every_short_radius(Device *device)
{
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(263, 43, common_format(f), f);
        for (int radius = 0; radius <= 23; radius++) {
            g_autofree char *box = g_strdup_printf("box-blur radius=%d", radius);
            g_autofree char *blur = g_strdup_printf("blur sigma=%g", radius * 0.25);
            check_case(device, image, (Case){box, NULL}, "edge", edges[radius % 4]);
            check_case(device, image, (Case){blur, NULL}, "edge", edges[(radius + 1) % 4]);
        }
    }
}

static void test_sobel_options(Device *device)
{
    static const Case cases[] = {
        {"sobel operator=scharr", NULL},
        {"sobel operator=prewitt gain=3", NULL},
        {"sobel show=x", NULL},
        {"sobel show=y operator=scharr gain=0.5", NULL},
        {"sobel show=direction channels=gray", NULL},
        {"sobel sigma=2", NULL},
        {"sobel sigma=9 show=x gain=4", NULL},
    };
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(45, 31, common_format(f), f);
        check_at_every_edge(device, image, cases, G_N_ELEMENTS(cases));
    }
}

static void test_several_steps(Device *device)
{
    static const char *const recipes[] = {
        "blur sigma=1.5 box-blur radius=20 edge=wrap",
        "blur sigma=2 space=perceptual sobel show=x",
        "sobel gain=8 blur sigma=7 space=perceptual", /* values above 1 pass between the steps */
        "box-blur radius=1 blur sigma=3 space=stored",
    };
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(59, 47, common_format(f), f);
        for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
            check_problem(device, (Problem){image, NULL, recipes[i]}, NULL);
    }
}

static void test_selections(Device *device)
{
    static const char *const recipes[] = {"blur sigma=3", "blur sigma=2 inside=yes",
                                          "blur sigma=20 inside=yes edge=zero",
                                          "box-blur radius=15", "sobel"};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        g_autoptr(WpImage) selection =
            image_filled(50, 40, format_of(component, WP_LINEAR, 1), (Color){0});
        image_fill_box(selection, 10, 0, 30, 30, (Color){{0.3}});
        image_fill_box(selection, 15, 0, 20, 20, (Color){{1}});
        for (int channels = 1; channels <= 4; channels++) {
            WpFormat format = format_of(component, (WpSpace)(channels / 3), channels);
            g_autoptr(WpImage) image = image_noise(50, 40, format, channels);
            for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
                WpInput input = {.image = image, .selection = selection};
                g_autoptr(WpResult) result = run_input(device, recipes[i], input);
                assert_matches_reference((Problem){image, selection, recipes[i]}, result->image);
                size_t unselected = wp_format_bytes(format) * 50 * 10;
                g_assert_cmpmem(wp_image_at(result->image, 0, 30), unselected,
                                wp_image_at(image, 0, 30), unselected);
            }
        }
    }
}

/* Only the surroundings of a small selection are computed, which must not show. */
static void test_small_selections(Device *device)
{
    static const char *const recipes[] = {"blur sigma=2 sigma-y=6",
                                          "blur sigma=3 inside=yes",
                                          "box-blur radius=14 radius-y=2",
                                          "sobel",
                                          "sobel sigma=2",
                                          "box-blur radius=9 box-blur radius=5"};
    static const int corners[][2] = {{0, 0}, {150, 80}, {290, 3}, {2, 193}};
    g_autoptr(WpImage) image = image_noise(300, 200, format_of(WP_FLOAT, WP_LINEAR, 3), 1);
    for (size_t c = 0; c < G_N_ELEMENTS(corners); c++) {
        g_autoptr(WpImage) selection =
            image_filled(300, 200, format_of(WP_U16, WP_LINEAR, 1), (Color){0});
        image_fill_box(selection, corners[c][0] + 3, corners[c][1], 4, 7, (Color){{1}});
        image_fill_box(selection, corners[c][0], corners[c][1] + 2, 10, 2, (Color){{1}});
        for (size_t i = 0; i < G_N_ELEMENTS(recipes) * G_N_ELEMENTS(edges); i++) {
            g_autofree char *steps = g_strdup_printf("%s edge=%s", recipes[i / 4], edges[i % 4]);
            check_problem(device, (Problem){image, selection, steps}, NULL);
        }
    }
}

/* From a few megapixels on, a block of the two-pass kernel takes several tiles in turn. */
static void test_several_tiles_a_block(Device *device)
{
    g_autoptr(WpImage) color = image_noise(2311, 1609, format_of(WP_U8, WP_PERCEPTUAL, 4), 1);
    g_autoptr(WpImage) gray = image_noise(1609, 2311, format_of(WP_FLOAT, WP_LINEAR, 1), 2);
    check_problem(device, (Problem){color, NULL, "box-blur radius=2 radius-y=5"}, "direct");
    check_problem(device, (Problem){gray, NULL, "blur sigma=1 sigma-y=0.5 edge=mirror"}, "direct");
}

/* An image that takes several launches. It repeats a small one, so its result must repeat too. */
static void test_large_image(Device *device)
{
    enum { SIDE = 96, REPEATS = 78 };
    static const char *const recipes[] = {"blur sigma=2 edge=wrap", "blur sigma=5 edge=wrap",
                                          "blur sigma=9 edge=wrap", "box-blur radius=20 edge=wrap",
                                          "sobel channels=gray edge=wrap"};
    WpFormat format = format_of(WP_U8, WP_PERCEPTUAL, 4);
    g_autoptr(WpImage) tile = image_noise(SIDE, SIDE, format, 1);
    g_autoptr(WpImage) first = image_noise(SIDE, SIDE, format, 2);
    g_autoptr(WpImage) large = wp_image_new(SIDE * REPEATS, SIDE * REPEATS, format, NULL);
    const size_t row_bytes = SIDE * wp_format_bytes(format);
    for (int y = 0; y < large->height; y++)
        for (int x = 0; x < large->width; x += SIDE)
            memcpy(wp_image_at(large, x, y), wp_image_at(tile, 0, y % SIDE), row_bytes);

    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) result = run_steps(device, recipes[i], large);
        for (int y = 0; y < SIDE; y++)
            memcpy(wp_image_at(first, 0, y), wp_image_at(result, 0, y), row_bytes);
        assert_matches_reference((Problem){tile, NULL, recipes[i]}, first);
        for (int y = 0; y < large->height; y++)
            for (int x = 0; x < large->width; x += SIDE)
                g_assert_cmpmem(wp_image_at(result, x, y), row_bytes,
                                wp_image_at(first, 0, y % SIDE), row_bytes);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("odd-sizes", test_odd_sizes);
    add_test_on_each_device("tile-seams", test_tile_seams);
    add_test_on_each_device("longest-side", test_longest_side);
    add_test_on_each_device("every-format", test_every_format);
    add_test_on_each_device("every-short-radius", test_every_short_radius);
    add_test_on_each_device("sobel-options", test_sobel_options);
    add_test_on_each_device("several-steps", test_several_steps);
    add_test_on_each_device("selections", test_selections);
    add_test_on_each_device("small-selections", test_small_selections);
    add_test_on_gpu("several-tiles-a-block", test_several_tiles_a_block);
    add_test_on_gpu("large-image", test_large_image);
    return g_test_run();
}
