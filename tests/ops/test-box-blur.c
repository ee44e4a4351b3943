/* The box blur, and what docs/filters.md promises of it. */
#include "tests/support/sweeps.h"

static const Sweeps sweeps = {
    .paths =
        (const Case[]){{"box-blur radius=2", "direct"},
                       {"box-blur radius=0 radius-y=5", "direct"},
                       {"box-blur radius=0 radius-y=12", NULL}, /* it goes by device and format */
                       {"box-blur radius=13", "sums"},
                       {"box-blur radius=3 radius-y=48", "sums"},
                       {"box-blur radius=300 radius-y=0", "sums"},
                       {"box-blur radius=5000", "sums"},
                       {0}},
    .formats = (const Case[]){{"box-blur radius=14", "sums"}, {0}},
    .selections = (const Case[]){{"box-blur radius=15", NULL},
                                 {"box-blur radius=14 radius-y=2", NULL},
                                 {"box-blur radius=9 box-blur radius=5", NULL},
                                 {0}},
    .large = (const Case[]){{"box-blur radius=20", NULL}, {0}},
};

/* The GPU has a kernel for each short radius and format. */
static void test_every_short_radius(Device *device)
{
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(263, 43, common_format(f), f);
        for (int radius = 0; radius <= 23; radius++) {
            g_autofree char *steps = g_strdup_printf("box-blur radius=%d", radius);
            check_at_edge(device, image, (Case){steps, NULL}, radius);
        }
    }
}

/* From a few megapixels on, a block of the two-pass kernel takes several tiles in turn. */
static void test_several_tiles_a_block(Device *device)
{
    g_autoptr(WpImage) color = image_noise(2311, 1609, format_of(WP_U8, WP_PERCEPTUAL, 4), 1);
    check_problem(device, (Problem){color, NULL, "box-blur radius=2 radius-y=5"}, "direct");
}

static void test_every_half_survives(Device *device)
{
    enum { INFINITE = 0x7c00 };
    g_autoptr(WpImage) image = image_noise(INFINITE, 2, format_of(WP_HALF, WP_LINEAR, 1), 0);
    for (int i = 0; i < 2 * INFINITE; i++)
        ((guint16 *)image->pixels)[i] = i % INFINITE + 1 + (i < INFINITE ? 0 : 0x8000);
    g_autoptr(WpImage) result = run_steps(device, "box-blur radius=0", image);
    assert_same_pixels(result, image);
}

static void test_small_values_survive_a_large_one(Device *device)
{
    static const int radii[] = {1, 13, 200};
    for (int upright = 0; upright < 2; upright++) {
        g_autoptr(WpImage) line =
            image_filled(upright ? 1 : 1000, upright ? 1000 : 1, floats(1), (Color){{1e-3}});
        sample_set(line, 0, 0, (Color){{1e8}});
        for (size_t r = 0; r < G_N_ELEMENTS(radii); r++) {
            g_autofree char *steps = g_strdup_printf("box-blur radius=%d", radii[r]);
            g_autoptr(WpImage) result = run_steps(device, steps, line);
            const float *means = (const float *)result->pixels;
            for (int i = 0; i <= radii[r]; i++)
                g_assert_cmpfloat(means[i], >, 1e5);
            for (int i = radii[r] + 1; i < 1000; i++)
                g_assert_cmpfloat_with_epsilon(means[i], 1e-3, 1e-8);
        }
    }
}

static void test_wild_values_stay_within_the_kernel(Device *device)
{
    check_wild_values(device, "box-blur radius=5", 5);
    check_wild_values(device, "box-blur radius=23", 23);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_sweeps(&sweeps);
    add_test_on_each_device("every-short-radius", test_every_short_radius);
    add_test_on_each_device("every-half-survives", test_every_half_survives);
    add_test_on_each_device("small-values-survive", test_small_values_survive_a_large_one);
    add_test_on_each_device("wild-values-stay-near", test_wild_values_stay_within_the_kernel);
    add_test_on_gpu("several-tiles-a-block", test_several_tiles_a_block);
    return g_test_run();
}
