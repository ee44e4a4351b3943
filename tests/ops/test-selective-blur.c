/* The bilateral filter, and what docs/denoise.md promises of it. */
#include "tests/support/photos.h"
#include "tests/support/picture.h"
#include "tests/support/sweeps.h"

/* Up to sigma 2, the GPU keeps the features in shared memory. */
static const Sweeps sweeps = {
    .paths = (const Case[]){{"selective-blur sigma=0.3", "direct"},
                            {"selective-blur sigma=2.1 range=0.5 space=linear", "direct"},
                            {"selective-blur sigma=0", "direct"},
                            {0}},
    .formats = (const Case[]){{"selective-blur sigma=1", NULL}, {0}},
    .selections = (const Case[]){{"selective-blur sigma=1 range=0.3", NULL}, {0}},
    .large = (const Case[]){{"selective-blur sigma=0.6 space=stored", NULL}, {0}},
};

static void test_sizes_and_ranges(Device *device)
{
    static const char *const recipes[] = {"selective-blur",
                                          "selective-blur sigma=10 range=0.3",
                                          "selective-blur sigma=2 range=0",
                                          "selective-blur sigma=2.4 range=1e-5",
                                          "selective-blur sigma=3.1 range=1000000",
                                          "selective-blur sigma=2 range=0.4",
                                          "selective-blur sigma=1.2 range=0.5"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) image = image_noise(67, 41, common_format(i % COMMON_FORMATS), i);
        check_at_edge(device, image, (Case){recipes[i], "direct"}, i);
    }
}

/* The definition, at some pixels of an opaque image with a clamped border. */
static double psnr_of_samples(const WpImage *photo, const WpImage *result, double sigma,
                              double range)
{
    enum { SAMPLES = 150 };
    Picture picture = read_picture(photo);
    int radius = (int)ceil(3 * sigma);
    double squares = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int x = i * 163 % photo->width, y = i * photo->height / SAMPLES;
        Color own = sample_get(photo, x, y), got = sample_get(result, x, y), sum = {0};
        for (int dy = -radius; dy <= radius; dy++) {
            const Color *row = picture.pixels + CLAMP(y + dy, 0, photo->height - 1) * photo->width;
            for (int last = (int)sqrt(radius * radius - dy * dy), dx = -last; dx <= last; dx++) {
                const double *v = row[CLAMP(x + dx, 0, photo->width - 1)].v;
                double power = (dx * dx + dy * dy) / (sigma * sigma);
                for (int c = 0; c < 3; c++)
                    power += (v[c] - own.v[c]) * (v[c] - own.v[c]) / (range * range);
                double weight = exp(-power / 2);
                for (int c = 0; c < 4; c++)
                    sum.v[c] += weight * v[c];
            }
        }
        for (int c = 0; c < 3; c++)
            squares += pow(got.v[c] - sum.v[c] / sum.v[3], 2);
    }
    g_free(picture.pixels);
    return -10 * log10(squares / (3 * SAMPLES));
}

static void test_sampling_is_close_on_photographs(Device *device)
{
    static const double cases[][2] = {{10.1, 0.1}, {25, 0.03}, {25, 0.3}, {100, 0.1}, {60, 5}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpImage) photo = load_photo((int)i);
        if (!photo)
            return;
        g_autofree char *steps =
            g_strdup_printf("selective-blur sigma=%g range=%g", cases[i][0], cases[i][1]);
        g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = photo});
        g_assert_cmpstr(result->findings->method, ==, "sampled");
        double decibels = psnr_of_samples(photo, result->image, cases[i][0], cases[i][1]);
        g_test_message("%s: %.1f dB", steps, decibels);
        g_assert_cmpfloat(decibels, >, 40);
    }
}

static void test_sampling_keeps_a_gradient(Device *device)
{
    g_autoptr(WpImage) image = image_filled(140, 3, floats(1), (Color){0});
    for (int x = 0; x < 140; x++)
        image_fill_box(image, x, 0, 1, 3, (Color){{x / 140.0}});
    g_autoptr(WpImage) result = run_steps(device, "selective-blur sigma=20 space=linear", image);
    for (int x = 60; x < 80; x++)
        g_assert_cmpfloat_with_epsilon(sample_get(result, x, 1).v[0], x / 140.0, 1e-6);
}

static void test_wild_and_hidden_pixels_stay_apart(Device *device)
{
    check_pixels_stay_apart(device, "selective-blur sigma=2 range=100");
    check_pixels_stay_apart(device, "selective-blur sigma=100 range=100");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_sweeps(&sweeps);
    add_test_on_each_device("sizes-and-ranges", test_sizes_and_ranges);
    add_slow_test("photographs", test_sampling_is_close_on_photographs);
    add_test_on_each_device("gradient", test_sampling_keeps_a_gradient);
    add_test_on_each_device("stay-apart", test_wild_and_hidden_pixels_stay_apart);
    return g_test_run();
}
