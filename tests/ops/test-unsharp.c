/* The unsharp mask, and what docs/sharpen.md promises of it. */
#include "tests/support/sweeps.h"

static const Sweeps sweeps = {
    .paths = (const Case[]){{"unsharp", "direct"},
                            {"unsharp sigma=1 amount=3 channels=each space=linear", "direct"},
                            {"unsharp sigma=4.5 threshold=0.1 show=detail", "direct"},
                            {"unsharp sigma=0", "direct"},
                            {"unsharp sigma=40 amount=0.5 space=stored", "resampled"},
                            {0}},
    .formats =
        (const Case[]){{"unsharp sigma=1.5", NULL}, {"unsharp sigma=9 channels=each", NULL}, {0}},
    .selections = (const Case[]){{"unsharp space=linear", NULL}, {0}},
    .large = (const Case[]){{"unsharp sigma=1 space=stored", NULL}, {0}},
};

/* The GPU has a kernel for each short radius and format. */
static void test_every_short_radius(Device *device)
{
    for (size_t f = 0; f < COMMON_FORMATS; f++) {
        g_autoptr(WpImage) image = image_noise(263, 43, common_format(f), f);
        for (int tenths = 2; tenths <= 60; tenths += tenths < 32 ? 2 : 7) {
            for (int is_each = 0; is_each < 2; is_each++) {
                g_autofree char *steps = g_strdup_printf(
                    "unsharp sigma=%d.%d threshold=0.02 channels=%s space=%s", tenths / 10,
                    tenths % 10, is_each ? "each" : "luminance", tenths % 3 ? "stored" : "linear");
                check_at_edge(device, image, (Case){steps, NULL}, tenths / 2);
            }
        }
    }
}

static void test_luminance_keeps_the_differences_of_colour(Device *device)
{
    g_autoptr(WpImage) image = image_filled(40, 9, floats(3), (Color){{0.6, 0.2, 0.1, 1}});
    image_fill_box(image, 20, 0, 20, 9, (Color){{0.1, 0.5, 0.7, 1}});
    g_autoptr(WpImage) result = run_steps(device, "unsharp space=linear", image);
    Color before = sample_get(image, 19, 4), after = sample_get(result, 19, 4);
    g_assert_cmpfloat(after.v[1], <, before.v[1] - 0.03);
    for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon(after.v[c] - before.v[c], after.v[1] - before.v[1], 1e-6);
}

static void test_hidden_colour_makes_no_halo(Device *device)
{
    g_autoptr(WpImage) image = image_filled(50, 40, srgb8(4), (Color){{0, 1, 0, 0}});
    image_fill_box(image, 10, 10, 20, 20, (Color){{0.6, 0.2, 0.2, 1}});
    g_autoptr(WpImage) result = run_steps(device, "unsharp amount=5 edge=zero", image);
    assert_same_pixels(result, image);
}

static void test_wild_values_stay_within_the_kernel(Device *device)
{
    check_wild_values(device, "unsharp sigma=1 space=linear", 6);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_sweeps(&sweeps);
    add_test_on_each_device("every-short-radius", test_every_short_radius);
    add_test_on_each_device("luminance", test_luminance_keeps_the_differences_of_colour);
    add_test_on_each_device("hidden-colour", test_hidden_colour_makes_no_halo);
    add_test_on_each_device("wild-values-stay-near", test_wild_values_stay_within_the_kernel);
    return g_test_run();
}
