/* How well deconvolve restores photographs. With --verbose it prints the figures of
 * docs/sharpen.md. */
#include "tests/support/devices.h"
#include "tests/support/lucy.h"
#include "tests/support/mazes.h"

/* The real pairs are offset by up to 5 pixels. */
enum { SHIFT = 6, RIM = 10, ROUNDS = 30, PHOTOS = 2, KERNELS = 8 };

#define SHAKE                                                                                      \
    "0,0,0,0,0,0,0,2,3;0,0,0,0,0,0,3,1,0;0,0,0,0,1,4,1,0,0;0,0,0,2,6,1,0,0,0;0,0,1,5,2,0,0,0,0;1," \
    "0,0,3,0,0,0,0,0;4,2,3,1,0,0,0,0,0"

static double psnr_at(Plane got, Plane truth, int rim, WpPoint shift)
{
    double squares = 0;
    for (int y = rim; y < truth.height - rim; y++)
        for (int x = rim; x < truth.width - rim; x++)
            squares += pow(CLAMP(got.values[(y + shift.y) * got.width + x + shift.x], 0, 1) -
                               truth.values[y * truth.width + x],
                           2);
    return -10 * log10(squares / (truth.width - 2 * rim) / (truth.height - 2 * rim));
}

static double best_psnr(Plane got, Plane truth)
{
    double best = 0;
    for (int y = -SHIFT; y <= SHIFT; y++)
        for (int x = -SHIFT; x <= SHIFT; x++)
            best = fmax(best, psnr_at(got, truth, RIM, (WpPoint){x, y}));
    return best;
}

static Plane restore(Device *device, Plane data, const char *kernel, int rounds, const char *edge)
{
    g_autofree char *steps = g_strdup_printf(
        "deconvolve kernel=\"%s\" iterations=%d edge=%s space=stored", kernel, rounds, edge);
    g_autoptr(WpImage) image = plane_to_image(data);
    g_autoptr(WpImage) result = run_steps(device, steps, image);
    return plane_of(result, 0);
}

static Plane plain_on_padding(Plane data, Plane kernel)
{
    int pad = 2 * kernel.width;
    g_auto(Plane) padded =
        plane_part(data, (WpRect){-pad, -pad, data.width + 2 * pad, data.height + 2 * pad}, 'm');
    g_auto(Plane) result = plane_lucy(padded, kernel, ROUNDS, 'w');
    return plane_part(result, (WpRect){pad, pad, data.width, data.height}, 'z');
}

static void add_noise(Plane plane, double deviation)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < plane.width * plane.height; i++) {
        double radius = sqrt(-2 * log(1 - g_rand_double(random)));
        plane.values[i] += deviation * radius * cos(2 * G_PI * g_rand_double(random));
    }
}

enum { SHAKEN, PLAIN, OURS, NOISY_PLAIN, NOISY, NOISY_LONG, FIGURES };

static void add_figures(Device *device, const char *folder, int index, double figures[FIGURES])
{
    int photo = 1 + index / KERNELS, shake = 1 + index % KERNELS;
    g_autofree char *sharp_path = g_strdup_printf("%s/photo%d.png", folder, photo);
    g_autofree char *shaken_path = g_strdup_printf("%s/photo%d-kernel%d.png", folder, photo, shake);
    g_autofree char *option = g_strdup_printf("file:%s/kernel%d.txt", folder, shake), *rows = NULL;
    g_assert_true(g_file_get_contents(strchr(option, ':') + 1, &rows, NULL, NULL));
    g_autoptr(WpImage) sharp = read_png(sharp_path), shaken = read_png(shaken_path);
    g_auto(Plane) truth = plane_of(sharp, 0), data = plane_of(shaken, 0),
                  noisy = plane_of(shaken, 0);
    g_auto(Plane) kernel = plane_of_kernel(rows);
    add_noise(noisy, 0.01);
    Plane results[FIGURES] = {plane_of(shaken, 0),
                              plain_on_padding(data, kernel),
                              restore(device, data, option, ROUNDS, "open"),
                              plain_on_padding(noisy, kernel),
                              restore(device, noisy, option, ROUNDS, "open"),
                              restore(device, noisy, option, 200, "open")};
    double own[FIGURES];
    for (int i = 0; i < FIGURES; i++) {
        own[i] = best_psnr(results[i], truth);
        figures[i] += own[i] / (PHOTOS * KERNELS);
        plane_clear(&results[i]);
    }
    g_assert_cmpfloat(own[NOISY_LONG], >, own[NOISY] - 1);
}

static void test_real_shaken_photographs(Device *device)
{
    g_autofree char *folder = find_real_file("shaken");
    if (!folder)
        return;
    double figures[FIGURES] = {0};
    for (int i = 0; i < PHOTOS * KERNELS; i++)
        add_figures(device, folder, i, figures);
    g_test_message("shaken %.2f, plain %.2f, ours %.2f; with noise: plain %.2f, ours %.2f, and "
                   "%.2f after 200 rounds",
                   figures[SHAKEN], figures[PLAIN], figures[OURS], figures[NOISY_PLAIN],
                   figures[NOISY], figures[NOISY_LONG]);
    g_assert_cmpfloat(figures[OURS], >, figures[PLAIN] + 1);
}

/* A part of a photograph, and the same of its blur. 'o' blurs before it cuts. */
static bool shake_photograph(char edge, double noise, Plane *truth, Plane *data)
{
    if (!g_file_test(photo_path(), G_FILE_TEST_EXISTS)) {
        g_test_skip("there is no photograph");
        return false;
    }
    const WpRect part = {130, 40, 190, 170};
    g_autoptr(WpImage) photo = read_png(photo_path());
    g_auto(Plane) whole = plane_of(photo, 1), kernel = plane_of_kernel(SHAKE);
    g_auto(Plane) blurred = plane_convolve(whole, kernel, false, 'c');
    *truth = plane_part(whole, part, 'c');
    *data =
        edge == 'o' ? plane_part(blurred, part, 'c') : plane_convolve(*truth, kernel, false, edge);
    add_noise(*data, noise);
    return true;
}

/* The rim counts, so a border that rings or runs away fails. */
static void test_every_edge_gains_and_lasts(Device *device)
{
    static const char *const edges[] = {"open", "clamp", "mirror", "wrap", "zero"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        g_auto(Plane) truth = {0}, data = {0};
        if (!shake_photograph(*edges[i], 0.01, &truth, &data))
            return;
        g_auto(Plane) few = restore(device, data, SHAKE, ROUNDS, edges[i]);
        g_auto(Plane) many = restore(device, data, SHAKE, 200, edges[i]);
        double gained = psnr_at(few, truth, 0, (WpPoint){0});
        g_assert_cmpfloat(gained, >, psnr_at(data, truth, 0, (WpPoint){0}) + 5);
        g_assert_cmpfloat(psnr_at(many, truth, 0, (WpPoint){0}), >, gained - 1);
    }
}

static void test_beats_the_plain_method(Device *device)
{
    g_auto(Plane) truth = {0}, data = {0}, kernel = plane_of_kernel(SHAKE);
    if (!shake_photograph('o', 0.002, &truth, &data))
        return;
    g_auto(Plane) plain = plain_on_padding(data, kernel);
    g_auto(Plane) ours = restore(device, data, SHAKE, ROUNDS, "open");
    g_assert_cmpfloat(psnr_at(ours, truth, RIM, (WpPoint){0}), >,
                      psnr_at(plain, truth, RIM, (WpPoint){0}) + 1);
}

static void test_noise_is_found(Device *device)
{
    g_auto(Plane) truth = {0}, data = {0};
    if (!shake_photograph('o', 0.02, &truth, &data))
        return;
    g_autoptr(WpImage) image = plane_to_image(data);
    g_autoptr(WpResult) result =
        run_input(device, "deconvolve iterations=1", (WpInput){.image = image});
    const WpOptions *options = &wp_recipe_step(result->recipe, 0)->options;
    g_assert_cmpfloat_with_epsilon(
        wp_options_number(options, wp_params_find(options->params, "noise")), 0.02, 0.002);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_slow_test("real-photographs", test_real_shaken_photographs);
    add_slow_test("every-edge", test_every_edge_gains_and_lasts);
    add_slow_test("beats-plain", test_beats_the_plain_method);
    add_slow_test("noise", test_noise_is_found);
    return g_test_run();
}
