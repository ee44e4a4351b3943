/* The fill's region against a plain flood, and its paint. tests/gimp holds it against GIMP's own.
 */
#include "tests/support/devices.h"
#include "tests/support/mazes.h"

static double pixels_of(const WpResult *result)
{
    return result->findings->numbers[0];
}

static void check_flood(Device *device, const WpImage *maze, bool diagonal, int runs)
{
    g_autoptr(WpImage) wanted = reference_flood(maze, 0, 0, diagonal);
    double count = count_nonzero(wanted);
    for (int run = 0; run < runs; run++) {
        g_autoptr(WpResult) result =
            run_input(device,
                      diagonal ? "fill x=0 y=0 diagonal=yes target=selection"
                               : "fill x=0 y=0 target=selection",
                      (WpInput){.image = maze});
        assert_same_pixels(result->image, wanted);
        g_assert_cmpfloat(pixels_of(result), ==, count);
    }
}

static void check_maze(Device *device, MazeKind kind, int width, int height, bool diagonal,
                       int runs)
{
    g_autoptr(WpImage) maze = maze_new(kind, width, height);
    check_flood(device, maze, diagonal, runs);
}

static void test_mazes_of_every_size(Device *device)
{
    static const int sizes[][2] = {{1, 1},   {1, 70},   {70, 1},     {31, 5},    {32, 33},
                                   {33, 64}, {257, 65}, {1100, 131}, {40000, 3}, {3, 40000}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++)
        for (int i = 0; i < 2 * MAZE_KINDS; i++)
            check_maze(device, i / 2, sizes[s][0], sizes[s][1], i % 2, 1);
}

/* Few, long spans, which the CPU floods without labelling. The bricks meet at sides and corners. */
static void test_bricks(Device *device)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int length = 319; length <= 321; length++) {
        g_autoptr(WpImage) wall = maze_new(MAZE_OPEN, 10 * length, 60);
        for (int brick = 1; brick < 10 * 20; brick++)
            if (g_rand_double(random) < 0.4 && brick != 10)
                image_fill_box(wall, brick % 10 * length, brick / 10 * 3, length, 3, (Color){0});
        check_flood(device, wall, false, 1);
        check_flood(device, wall, true, 1);
    }
}

/* A race would show in some runs only. */
static void test_large_mazes(Device *device)
{
    bool is_gpu = g_str_equal(device->kind, "cuda");
    if (!is_gpu && !strstr(wp_devices_cpu(device->devices)->name, "baseline")) {
        check_maze(device, MAZE_NOISE, 3000, 2000, false, 1); /* the code is the same for all */
        return;
    }
    for (MazeKind kind = MAZE_SERPENTINE; kind < MAZE_KINDS; kind++)
        check_maze(device, kind, 6000, 4000, kind == MAZE_CHECKERBOARD || kind == MAZE_SPARSE_NOISE,
                   is_gpu || g_test_thorough() ? 20 : 1);
}

static void test_real_mazes(Device *device)
{
    static const struct {
        const char *file, *steps;
        double pixels;
    } mazes[] = {{"mazes/perfect2k.png", "fill x=1009 y=0 target=none", 2000001},
                 {"mazes/perfect4k.png", "fill x=3513 y=0 target=none", 8000001}};
    for (size_t i = 0; i < G_N_ELEMENTS(mazes); i++) {
        g_autofree char *path = find_real_file(mazes[i].file);
        if (!path)
            return;
        g_autoptr(WpImage) image = read_png(path);
        g_autoptr(WpResult) result = run_input(device, mazes[i].steps, (WpInput){.image = image});
        g_assert_cmpfloat(pixels_of(result), ==, mazes[i].pixels);
    }
}

/* A ramp of one level a pixel, from the seed at its left. */
static void test_coverage_follows_the_threshold(Device *device)
{
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int channels = 1; channels <= 4; channels++) {
            g_autoptr(WpImage) ramp =
                image_noise(40, 2, format_of(component, WP_PERCEPTUAL, channels), 0);
            for (int x = 0; x < 40; x++)
                image_fill_box(ramp, x, 0, 1, 2, (Color){{x / 255.0, 0, 0, 1}});
            g_autoptr(WpImage) soft =
                run_steps(device, "fill x=0 y=1 threshold=20 target=selection", ramp);
            g_autoptr(WpImage) hard =
                run_steps(device, "fill x=0 y=1 threshold=20.5 antialias=no", ramp);
            for (int x = 0; x < 40; x++) {
                g_assert_cmpfloat_with_epsilon(sample_get(soft, x, 0).v[0],
                                               CLAMP(3 - x / 10.0, 0, 1), 0.004);
                g_assert_cmpfloat(sample_get(hard, x, 0).v[3], ==, x <= 20);
            }
        }
    }
}

static void test_hidden_colours_do_not_count(Device *device)
{
    g_autoptr(WpImage) image = image_noise(60, 40, srgb8(4), 1);
    for (int i = 0; i < 60 * 40; i++)
        image->pixels[4 * i + 3] = 0;
    image_fill_box(image, 25, 0, 1, 40, (Color){{0, 0, 0, 1}});
    g_autoptr(WpImage) sheet = run_steps(device, "fill x=3 y=3 color=#336699", image);
    for (int at = 0; at < 60 * 40; at++)
        g_assert_cmpmem(sheet->pixels + 4 * at, 4, at % 60 < 25 ? "\x33\x66\x99\xff" : "\0\0\0\0",
                        4);

    g_autoptr(WpResult) none =
        run_input(device, "fill x=3 y=3 transparent=no", (WpInput){.image = image});
    g_assert_cmpfloat(pixels_of(none), ==, 0);
}

/* Stripes of ten columns, dark and light in turn. */
static WpImage *stripes(WpFormat format)
{
    WpImage *image = image_filled(60, 20, format, (Color){{0.2, 0.2, 0.2, 1}});
    for (int x = 10; x < 60; x += 20)
        image_fill_box(image, x, 0, 10, 20, (Color){{0.8, 0.8, 0.8, 1}});
    return image;
}

static void assert_stripes(const WpImage *image, int channel, const char *filled)
{
    for (int x = 0; x < 60; x++)
        g_assert_cmpfloat(sample_get(image, x, 7).v[channel], ==, filled[x / 10] == 'x');
}

static void test_seeds_of_several_colours(Device *device)
{
    g_autoptr(WpImage) image = stripes(srgb8(3));
    static const char *const recipes[] = {"fill x=35 y=0 seeds=1,1;55,19;41,2;2,2;",
                                          "box-blur radius=0 fill seeds=\"1, 1; 55,19 ;41,2\"",
                                          "fill x=1 y=1 fill seeds=55,19;41,2"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *selecting = g_strconcat(recipes[i], " target=selection", NULL);
        g_autoptr(WpImage) sheet = run_steps(device, recipes[i], image);
        g_autoptr(WpImage) selection = run_steps(device, selecting, image);
        assert_stripes(sheet, 3, "x...xx");
        assert_stripes(selection, 0, "x...xx");
    }
    g_autoptr(WpResult) result = run_input(device, recipes[0], (WpInput){.image = image});
    g_assert_cmpfloat(pixels_of(result), ==, 600);
}

static void test_selection_is_no_wall(Device *device)
{
    g_autoptr(WpImage) image = image_filled(60, 20, srgb8(3), (Color){{1, 1, 1}});
    g_autoptr(WpImage) selection =
        image_filled(60, 20, format_of(WP_U8, WP_LINEAR, 1), (Color){{0}});
    image_fill_box(selection, 50, 0, 10, 20, (Color){{1}});
    WpInput input = {.image = image, .selection = selection};
    g_autoptr(WpResult) result = run_input(device, "fill x=0 y=0", input);
    assert_stripes(result->image, 3, ".....x");
    g_assert_cmpfloat(pixels_of(result), ==, 200);
    g_autoptr(WpResult) replacing = run_input(device, "fill x=0 y=0 target=selection", input);
    assert_stripes(replacing->image, 0, "xxxxxx");
}

static void test_opacity_and_feather(Device *device)
{
    g_autoptr(WpImage) image = stripes(format_of(WP_FLOAT, WP_LINEAR, 3));
    g_autoptr(WpImage) faint = run_steps(device, "fill x=25 y=0 color=#ff000080 opacity=50", image);
    g_assert_cmpfloat_with_epsilon(sample_get(faint, 25, 0).v[3], 64 / 255.0, 1e-6);

    g_autoptr(WpImage) hard = run_steps(device, "fill x=25 y=0 color=#ff8000", image);
    g_autoptr(WpImage) soft = run_steps(device, "fill x=25 y=0 color=#ff8000 feather=7", image);
    assert_matches_reference((Problem){hard, NULL, "blur sigma=2"}, soft);
}

static void test_flatten(Device *device)
{
    g_autoptr(WpImage) image = stripes(format_of(WP_DOUBLE, WP_LINEAR, 3));
    g_autoptr(WpImage) flat =
        run_steps(device, "fill x=25 y=0 color=#ffffff opacity=50 flatten", image);
    g_assert_false(flat->format.has_alpha);
    g_assert_cmpfloat_with_epsilon(sample_get(flat, 25, 3).v[0], 0.6, 1e-6);
    g_assert_cmpfloat(sample_get(flat, 15, 3).v[0], ==, 0.8);

    /* The blur takes the sheet alone, so the image's own edge at 10 stays sharp. */
    g_autoptr(WpImage) glow =
        run_steps(device, "fill x=45 y=0 color=#ffffff box-blur radius=2 flatten", image);
    g_assert_cmpfloat_with_epsilon(sample_get(glow, 40, 3).v[0], 0.6 + 0.4 * 0.2, 1e-6);
    g_assert_cmpfloat(sample_get(glow, 9, 3).v[0], ==, 0.2);

    /* The second fill looks at what the first has painted. */
    g_autoptr(WpImage) twice =
        run_steps(device, "fill seeds=5,0;15,0 color=#ffffff flatten fill x=5 y=0", image);
    assert_stripes(twice, 3, "xx....");
}

static void test_bad_recipes_say_why(void)
{
    static const char *const cases[][2] = {
        {"fill", "fill needs a seed*"},
        {"fill x=1", "fill needs both x and y"},
        {"fill x=60 y=0", "the seed (60, 0) lies outside the drawable, which is 60×20"},
        {"fill x=-1 y=-1", "the seed (-1, -1) lies outside*"},
        {"fill seeds=1,1;2,20", "the seed (2, 20) lies outside*"},
        {"fill seeds=1,1;2", "seeds=1,1;2: seeds must be pairs of whole numbers*"},
        {"fill seeds=1.5,1", "*pairs of whole numbers*"},
        {"fill x=1 y=1 pattern=Pine", "pattern=Pine: there are no patterns here"},
        {"stars flatten x=1", "*flatten takes mode, opacity, space*"},
        {"blur target=selection", "target=selection needs a step*"},
        {"stars target=selection", "target=selection takes fill*"},
        {"fill x=1 y=1 target=selection source=layers", "*one selection*"},
    };
    g_autoptr(WpImage) image = stripes(srgb8(3));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_steps_fail(cases[i][0], image, cases[i][1]);

    g_autoptr(WpRecipe) plain = wp_recipe_parse("fill x=0 y=0", NULL);
    g_autoptr(WpRecipe) closing = wp_recipe_parse("fill x=0 y=0 close-gaps=3", NULL);
    g_assert_true(wp_recipe_fits(plain, (WpRect){0, 0, 50000, 50000}, NULL));
    g_assert_false(wp_recipe_fits(closing, (WpRect){0, 0, 50000, 50000}, NULL));
    g_assert_false(wp_recipe_fits(plain, (WpRect){0, 0, 70000, 70000}, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fill/bad-recipes", test_bad_recipes_say_why);
    add_test_on_each_device("mazes", test_mazes_of_every_size);
    add_test_on_each_device("bricks", test_bricks);
    add_test_on_each_device("large-mazes", test_large_mazes);
    add_test_on_each_device("real-mazes", test_real_mazes);
    add_test_on_each_device("coverage", test_coverage_follows_the_threshold);
    add_test_on_each_device("hidden-colours", test_hidden_colours_do_not_count);
    add_test_on_each_device("seeds", test_seeds_of_several_colours);
    add_test_on_each_device("selection", test_selection_is_no_wall);
    add_test_on_each_device("opacity-and-feather", test_opacity_and_feather);
    add_test_on_each_device("flatten", test_flatten);
    return g_test_run();
}
