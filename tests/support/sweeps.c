#include "sweeps.h"

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};

/* A program has one set. */
static const Sweeps *own;

static void check_case(Device *device, const WpImage *image, Case test, const char *key,
                       const char *value)
{
    g_autofree char *steps = g_strdup_printf("%s %s=%s", test.steps, key, value);
    check_problem(device, (Problem){image, NULL, steps}, test.method);
}

void check_at_edge(Device *device, const WpImage *image, Case test, size_t edge)
{
    check_case(device, image, test, "edge", edges[edge % G_N_ELEMENTS(edges)]);
}

void check_at_every_edge(Device *device, const WpImage *image, const Case *cases)
{
    for (; cases->steps; cases++)
        for (size_t edge = 0; edge < G_N_ELEMENTS(edges); edge++)
            check_at_edge(device, image, *cases, edge);
}

WpFormat common_format(size_t index)
{
    const WpFormat formats[] = {
        format_of(WP_FLOAT, WP_LINEAR, 4), format_of(WP_FLOAT, WP_LINEAR, 1),
        format_of(WP_U8, WP_PERCEPTUAL, 4), format_of(WP_U8, WP_PERCEPTUAL, 3)};
    return formats[index];
}

static void test_odd_sizes(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {2, 3}, {77, 1}, {1, 77}, {16, 32}, {41, 23}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        for (size_t f = 0; f < COMMON_FORMATS; f++) {
            g_autoptr(WpImage) image = image_noise(sizes[s][0], sizes[s][1], common_format(f), s);
            check_at_every_edge(device, image, own->paths);
        }
    }
}

/* Long enough, each way, for several tiles of every kernel. */
static void test_tile_seams(Device *device)
{
    static const int sizes[][2] = {{2203, 9}, {7, 1301}, {531, 277}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        for (size_t i = 0; own->paths[i].steps; i++) {
            for (size_t f = 0; f < 2; f++) {
                WpFormat format = common_format((i + s + 3 * f) % COMMON_FORMATS);
                g_autoptr(WpImage) image = image_noise(sizes[s][0], sizes[s][1], format, i);
                check_at_edge(device, image, own->paths[i], i / 2 + s + f);
            }
        }
    }
}

static void test_longest_side(Device *device)
{
    WpFormat format = format_of(WP_FLOAT, WP_LINEAR, 1);
    g_autoptr(WpImage) row = image_noise(WP_MAX_SIDE - 1, 1, format, 1);
    g_autoptr(WpImage) column = image_noise(1, WP_MAX_SIDE, format, 2);
    for (size_t i = 0; own->large[i].steps; i++) {
        check_case(device, row, own->large[i], "edge", "wrap");
        check_case(device, column, own->large[i], "edge", "clamp");
    }
}

static void test_every_format(Device *device)
{
    static const char *const spaces[] = {"linear", "perceptual", "stored"};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int layout = 0; layout < 8; layout++) {
            WpFormat format = format_of(component, (WpSpace)(layout / 4), layout % 4 + 1);
            g_autoptr(WpImage) image = image_noise(37, 21, format, layout);
            for (size_t i = 0; own->formats[i].steps; i++)
                for (size_t s = 0; s < G_N_ELEMENTS(spaces); s++)
                    check_case(device, image, own->formats[i], "space", spaces[s]);
        }
    }
}

static void test_selections(Device *device)
{
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        g_autoptr(WpImage) selection =
            image_filled(50, 40, format_of(component, WP_LINEAR, 1), (Color){0});
        image_fill_box(selection, 10, 0, 30, 30, (Color){{0.3}});
        image_fill_box(selection, 15, 0, 20, 20, (Color){{1}});
        for (int channels = 1; channels <= 4; channels++) {
            WpFormat format = format_of(component, (WpSpace)(channels / 3), channels);
            g_autoptr(WpImage) image = image_noise(50, 40, format, channels);
            for (const Case *test = own->selections; test->steps; test++) {
                g_autofree char *steps =
                    g_strconcat(test->steps, (component + channels) % 2 ? " edge=zero" : "", NULL);
                WpInput input = {.image = image, .selection = selection};
                g_autoptr(WpResult) result = run_input(device, steps, input);
                assert_matches_reference((Problem){image, selection, steps}, result->image);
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
    static const int corners[][2] = {{0, 0}, {150, 80}, {290, 3}, {2, 193}};
    g_autoptr(WpImage) image = image_noise(300, 200, format_of(WP_FLOAT, WP_LINEAR, 3), 1);
    for (size_t c = 0; c < G_N_ELEMENTS(corners); c++) {
        g_autoptr(WpImage) selection =
            image_filled(300, 200, format_of(WP_U16, WP_LINEAR, 1), (Color){0});
        image_fill_box(selection, corners[c][0] + 3, corners[c][1], 4, 7, (Color){{1}});
        image_fill_box(selection, corners[c][0], corners[c][1] + 2, 10, 2, (Color){{1}});
        for (size_t i = 0; own->selections[i / 4].steps; i++) {
            g_autofree char *steps =
                g_strdup_printf("%s edge=%s", own->selections[i / 4].steps, edges[i % 4]);
            check_problem(device, (Problem){image, selection, steps}, NULL);
        }
    }
}

/* An image that takes several launches. It repeats a small one, so its result must repeat too. */
static void test_large_image(Device *device)
{
    enum { SIDE = 96, REPEATS = 78 };
    WpFormat format = format_of(WP_U8, WP_PERCEPTUAL, 4);
    g_autoptr(WpImage) tile = image_noise(SIDE, SIDE, format, 1);
    g_autoptr(WpImage) first = image_noise(SIDE, SIDE, format, 2);
    g_autoptr(WpImage) large = wp_image_new(SIDE * REPEATS, SIDE * REPEATS, format, NULL);
    const size_t row_bytes = SIDE * wp_format_bytes(format);
    for (int y = 0; y < large->height; y++)
        for (int x = 0; x < large->width; x += SIDE)
            memcpy(wp_image_at(large, x, y), wp_image_at(tile, 0, y % SIDE), row_bytes);

    for (size_t i = 0; own->large[i].steps; i++) {
        g_autofree char *steps = g_strconcat(own->large[i].steps, " edge=wrap", NULL);
        g_autoptr(WpImage) result = run_steps(device, steps, large);
        for (int y = 0; y < SIDE; y++)
            memcpy(wp_image_at(first, 0, y), wp_image_at(result, 0, y), row_bytes);
        assert_matches_reference((Problem){tile, NULL, steps}, first);
        for (int y = 0; y < large->height; y++)
            for (int x = 0; x < large->width; x += SIDE)
                g_assert_cmpmem(wp_image_at(result, x, y), row_bytes,
                                wp_image_at(first, 0, y % SIDE), row_bytes);
    }
}

static void check_reach(Device *device, const char *steps, int reach, WpFormat format, double bad)
{
    int side = 2 * reach + 41, centre = side / 2;
    g_autoptr(WpImage) image = image_filled(side, side, format, (Color){{1, 1, 1, 1}});
    g_autoptr(WpImage) clean = run_steps(device, steps, image);
    sample_set(image, centre, centre, (Color){{bad, bad, bad, 1}});
    g_autoptr(WpImage) result = run_steps(device, steps, image);

    g_assert_false(fabs(sample_get(result, centre + 1, centre).v[0]) < 1e6);
    size_t bytes = wp_format_bytes(format);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            if (abs(x - centre) > reach || abs(y - centre) > reach)
                g_assert_cmpmem(wp_image_at(result, x, y), bytes, wp_image_at(clean, x, y), bytes);
}

void check_wild_values(Device *device, const char *steps, int reach)
{
    const double bad[] = {NAN, INFINITY, -3e38};
    const WpFormat formats[] = {floats(1), floats(4), format_of(WP_DOUBLE, WP_PERCEPTUAL, 3)};
    for (size_t b = 0; b < G_N_ELEMENTS(bad); b++)
        check_reach(device, steps, reach, formats[(reach + b) % 3], bad[b]);
}

void add_sweeps(const Sweeps *sweeps)
{
    own = sweeps;
    add_test_on_each_device("odd-sizes", test_odd_sizes);
    add_test_on_each_device("tile-seams", test_tile_seams);
    add_test_on_each_device("longest-side", test_longest_side);
    add_test_on_each_device("every-format", test_every_format);
    add_test_on_each_device("selections", test_selections);
    add_test_on_each_device("small-selections", test_small_selections);
    add_test_on_gpu("large-image", test_large_image);
}
