/* deconvolve's arithmetic, on each of its ways, and its answers to odd input. */
#include "tests/support/devices.h"
#include "tests/support/kernels.h"
#include "tests/support/lucy.h"
#include "tests/support/watch.h"

/* Patches with noise, from 0.01 to 1. */
static WpImage *new_scene(int width, int height, int channels)
{
    WpImage *image = image_noise(width, height, floats(channels), 1);
    for (size_t i = 0; i < wp_image_bytes(image) / sizeof(float); i++)
        ((float *)image->pixels)[i] = 0.01f + 0.22f * (((float *)image->pixels)[i] + 0.5f);
    return image;
}

static void assert_near(const WpImage *got, int channel, Plane wanted, double tolerance)
{
    g_auto(Plane) plane = plane_of(got, channel);
    for (int i = 0; i < wanted.width * wanted.height; i++)
        g_assert_cmpfloat_with_epsilon(plane.values[i], wanted.values[i], tolerance);
}

static void assert_alike(const WpImage *got, const WpImage *wanted, double tolerance)
{
    for (int c = 0; c < 4; c++) {
        g_auto(Plane) plane = plane_of(wanted, c);
        assert_near(got, c, plane, tolerance);
    }
}

static const char *const edges[] = {"wrap", "clamp", "mirror", "zero"};

static void check_plain(Device *device, const WpImage *image, const char *kernel, int rounds,
                        const char *edge)
{
    g_autofree char *steps =
        g_strdup_printf("deconvolve noise=0 iterations=%d edge=%s kernel=%s", rounds, edge, kernel);
    g_test_message("%.100s", steps);
    g_autoptr(WpImage) result = run_steps(device, steps, image);
    g_auto(Plane) weights = plane_of_kernel(kernel);
    for (int c = 0; c < image->format.colors; c++) {
        g_auto(Plane) data = plane_of(image, c);
        g_auto(Plane) wanted = plane_lucy(data, weights, rounds, *edge);
        assert_near(result, c, wanted, 1e-3);
    }
}

static const struct {
    int width, height;
    KernelKind kind;
} shapes[] = {{1, 1, KERNEL_EVEN},     {3, 2, KERNEL_POSITIVE}, {14, 1, KERNEL_POSITIVE},
              {9, 9, KERNEL_POSITIVE}, {13, 13, KERNEL_EVEN},   {41, 6, KERNEL_EVEN},
              {31, 30, KERNEL_SPARSE}, {64, 57, KERNEL_SPARSE}, {120, 111, KERNEL_SPARSE}};

static char *shape_text(size_t index)
{
    return kernel_text(shapes[index].width, shapes[index].height, shapes[index].kind);
}

static void test_plain(Device *device)
{
    g_autoptr(WpImage) gray = new_scene(301, 203, 1), color = new_scene(131, 127, 3);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *kernel = shape_text(i);
        check_plain(device, gray, kernel, 4, "wrap");
        check_plain(device, color, kernel, 2, edges[i % G_N_ELEMENTS(edges)]);
    }
    g_autoptr(WpImage) small = new_scene(41, 37, 1), thin = new_scene(1, 50, 1);
    check_plain(device, small, "1,0,0,0,0;0,3,-0.5,0,0;0,0,4,2,1", 1000, "wrap");
    check_plain(device, thin, "1;2;4", 3, "clamp");
}

/* The GPU has a kernel for each few, which loads four pixels at once where the width allows. */
static void test_every_short_radius(Device *device)
{
    for (int side = 2; side <= 27; side++) {
        g_autoptr(WpImage) image = new_scene(side % 3 ? 520 : 263, 101, 1);
        g_autofree char *kernel = kernel_text(side, 1 + side * 7 % 11 * side / 11, KERNEL_RANK_ONE);
        check_plain(device, image, kernel, 2, edges[1 + side % 3]);
        check_plain(device, image, kernel, 2, "wrap");
    }
}

/* The full method has no closed form, so the plainest kernels stand for it. */
static void check_agrees(Device *device, const WpImage *image, const char *kernel, size_t turn,
                         const char *job)
{
    static const char *const borders[] = {"open", "wrap", "mirror", "zero"};
    g_autofree char *steps = g_strdup_printf("deconvolve iterations=5 edge=%s kernel=%s",
                                             borders[turn % G_N_ELEMENTS(borders)], kernel);
    g_test_message("%.100s", steps);
    g_autofree char *text = g_strconcat(steps, " device=", device->kind, job, NULL);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(WpResult) got =
        wp_run(device->devices, recipe, &(WpInput){.image = image}, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(WpResult) wanted = run_plainly(steps, (WpInput){.image = image});
    assert_alike(got->image, wanted->image, 2e-4);
}

static void check_shapes_agree(Device *device, const char *job)
{
    g_autoptr(WpImage) image = new_scene(411, 313, 1);
    sample_set(image, 200, 100, (Color){{NAN}});
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autofree char *kernel = shape_text(i);
        check_agrees(device, image, kernel, i, job);
    }
}

/* The GPU takes a round in one pass, with an open or a wrapping edge and up to 17 taps. */
static void test_whole_rounds_agree(Device *device)
{
    for (int side = 2; side <= 19; side++) {
        g_autoptr(WpImage) image = new_scene(side % 3 ? 520 : 263, side % 5 ? 101 : side, 1);
        sample_set(image, 200, 2, (Color){{NAN}});
        g_autofree char *kernel = kernel_text(side, 1 + side * 7 % 11 * side / 11, KERNEL_RANK_ONE);
        check_agrees(device, image, kernel, 0, "");
        check_agrees(device, image, kernel, 1, "");
    }
}

static void test_back_ends_agree(Device *device)
{
    check_shapes_agree(device, "");
}

static void test_tiles_have_no_seams(Device *device)
{
    MemoryWatch *memory = watch_memory(backend_of(device));
    check_shapes_agree(device, " memory=1");
    g_assert_cmpuint(memory->peak, <=, 1 << 20);
}

static void test_memory_does_not_grow_with_the_rounds(Device *device)
{
    MemoryWatch *memory = watch_memory(backend_of(device));
    g_autoptr(WpImage) image = new_scene(600, 400, 3);
    g_autoptr(WpImage) few = run_steps(device, "deconvolve iterations=2", image);
    size_t peak = memory->peak;
    g_autoptr(WpImage) many = run_steps(device, "deconvolve iterations=30", image);
    g_assert_cmpuint(memory->peak, ==, peak);
    g_assert_cmpuint(peak, <=, 5 * wp_image_bytes(image));
}

static void test_each_layer_of_a_stack_is_its_own(Device *device)
{
    g_autoptr(WpImage) noisy = new_scene(90, 70, 3);
    g_autoptr(WpImage) calm = run_steps(device, "blur sigma=2", noisy);
    g_autofree char *text = g_strconcat("deconvolve iterations=4 device=", device->kind, NULL);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    WpInput inputs[] = {{.image = noisy}, {.image = calm}};
    g_autoptr(GPtrArray) results =
        wp_run_all(device->devices, recipe, (WpInputs){inputs, 2, 1}, NULL, NULL);
    for (int i = 0; i < 2; i++) {
        g_autoptr(WpImage) alone = run_steps(device, "deconvolve iterations=4", inputs[i].image);
        assert_same_pixels(((WpResult *)results->pdata[i])->image, alone);
    }
}

static void test_any_unit_gives_the_same(Device *device)
{
    g_autoptr(WpImage) image = new_scene(90, 70, 1);
    g_autoptr(WpImage) wanted = run_steps(device, "deconvolve iterations=8", image);
    static const double units[] = {1e-18, 1e4, 1e25};
    for (size_t k = 0; k < G_N_ELEMENTS(units); k++) {
        g_auto(Plane) plane = plane_of(image, 0), expected = plane_of(wanted, 0);
        for (int i = 0; i < plane.width * plane.height; i++) {
            plane.values[i] *= units[k];
            expected.values[i] *= units[k];
        }
        g_autoptr(WpImage) scaled = plane_to_image(plane);
        g_autoptr(WpImage) result = run_steps(device, "deconvolve iterations=8", scaled);
        assert_near(result, 0, expected, 1e-4 * units[k]);
    }
}

static void test_wild_values_make_no_nan(Device *device)
{
    static const char *const recipes[] = {
        "deconvolve", "deconvolve noise=0", "deconvolve kernel=motion:25,40 edge=zero",
        "deconvolve kernel=disc:9 noise=0 edge=wrap", "deconvolve noise=1e30 iterations=3"};
    static const double values[] = {NAN, INFINITY, -INFINITY, 1e35, -3, 0, 1e6};
    for (size_t v = 0; v < 2 * G_N_ELEMENTS(values); v++) {
        double value = values[v / 2];
        g_autoptr(WpImage) image = new_scene(150, 90, 1);
        image_fill_box(image, v % 2 ? 0 : 20, 0, v % 2 ? 150 : 70, 90, (Color){{value}});
        sample_set(image, 120, 40, (Color){{value}});
        for (size_t r = 0; r < G_N_ELEMENTS(recipes); r++) {
            g_autoptr(WpImage) result = run_steps(device, recipes[r], image);
            for (int i = 0; i < 150 * 90; i++)
                if (!isfinite(((float *)result->pixels)[i]))
                    g_error("%s makes pixel %d wild among values of %g", recipes[r], i, value);
        }
    }
}

static void test_flat_stays_flat(Device *device)
{
    g_autoptr(WpImage) image = image_filled(70, 50, srgb8(4), (Color){{0, 0.4, 1, 1}});
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        g_autoptr(WpImage) result = run_steps(
            device, is_plain ? "deconvolve noise=0" : "deconvolve kernel=disc:4 iterations=99",
            image);
        assert_same_pixels(result, image);
    }
}

static void test_hidden_colour_does_not_show(Device *device)
{
    g_autoptr(WpImage) image = image_filled(60, 50, floats(4), (Color){{0, 1, 0, 0}});
    image_fill_box(image, 10, 10, 30, 20, (Color){{0.6, 0.2, 0.1, 1}});
    g_autoptr(WpImage) wanted = run_steps(device, "blur sigma=0", image);
    g_autoptr(WpImage) result = run_steps(device, "deconvolve kernel=disc:3", image);
    assert_alike(result, wanted, 1e-4);
}

static void test_blend_sharpens_the_outline(Device *device)
{
    g_autoptr(WpImage) image = image_filled(60, 50, floats(4), (Color){{0, 1, 0, 0}});
    image_fill_box(image, 15, 15, 30, 20, (Color){{0.6, 0.2, 0.1, 1}});
    g_autoptr(WpImage) soft = run_steps(device, "convolve kernel=motion:9,0", image);
    g_autoptr(WpImage) kept = run_steps(device, "deconvolve kernel=motion:9,0", soft);
    g_auto(Plane) alpha = plane_of(soft, 3);
    assert_near(kept, 3, alpha, 1e-9);
    g_autoptr(WpImage) sharp =
        run_steps(device, "deconvolve kernel=motion:9,0 alpha=blend iterations=60", soft);
    g_assert_cmpfloat(sample_get(sharp, 13, 25).v[3], <, 0.05);
    for (int c = 0; c < 4; c++)
        g_assert_cmpfloat_with_epsilon(sample_get(sharp, 16, 25).v[c],
                                       sample_get(image, 16, 25).v[c], 0.05);
}

static void test_errors(void)
{
    static const char *const cases[][2] = {
        {"deconvolve kernel=1,-2,1", "*must have a sum above 0"},
        {"deconvolve kernel=-1,-2", "*must have a sum above 0"},
        {"deconvolve kernel=mexican-hat:1", "*must have a sum above 0"},
        {"deconvolve kernel=", "deconvolve needs a kernel*"},
        {"deconvolve kernel=gaussian:3",
         "*the image, of 40×20, is too small for a kernel of 25×25"},
        {"deconvolve kernel=stars", "kernel=stars: too few stars*"},
        {"convolve kernel=stars", "kernel=stars: a kernel is *"},
        {"deconvolve iterations=0", "*from 1 to 1000"},
    };
    g_autoptr(WpImage) image = new_scene(40, 20, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_steps_fail(cases[i][0], image, cases[i][1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("plain", test_plain);
    add_test_on_each_device("every-short-radius", test_every_short_radius);
    add_test_on_each_device("back-ends-agree", test_back_ends_agree);
    add_test_on_each_device("whole-rounds", test_whole_rounds_agree);
    add_test_on_each_gpu("tiles", test_tiles_have_no_seams);
    add_test_on_each_gpu("memory", test_memory_does_not_grow_with_the_rounds);
    add_test_on_each_gpu("stack", test_each_layer_of_a_stack_is_its_own);
    add_test_on_each_device("any-unit", test_any_unit_gives_the_same);
    add_test_on_each_device("wild-values", test_wild_values_make_no_nan);
    add_test_on_each_device("flat", test_flat_stays_flat);
    add_test_on_each_device("hidden-colour", test_hidden_colour_does_not_show);
    add_test_on_each_device("blend", test_blend_sharpens_the_outline);
    g_test_add_func("/errors", test_errors);
    return g_test_run();
}
