/* deconvolve beside a copy, CuPy and OpenCV, and unsharp beside our blur. */
#include "tests/support/kernels.h"
#include "trial.h"

enum { WIDTH = 6000, HEIGHT = 4000, ROUNDS = 30, DENSE_SIDE = 31 };

static Trial new_trial(const Machine *machine, WpFormat format)
{
    WpImage *image = patchy_image(WIDTH, HEIGHT, format);
    for (size_t i = 0; format.component == WP_FLOAT && i < wp_image_bytes(image) / sizeof(float);
         i++) {
        float *value = (float *)image->pixels + i;
        *value = CLAMP(*value, 0.01f, 1);
    }
    return trial_new(machine, image);
}

/* Of the plain method, whose result `trial` holds. */
static double peer_ms(const Trial *trial, const char *peer, const char *kernel)
{
    g_autoptr(WpKernel) weights = wp_kernel_load(kernel, NULL, NULL);
    g_autofree char *text = wp_kernel_to_text(weights);
    g_autofree char *arguments = g_strdup_printf("%s %d '%s'", peer, ROUNDS, text);
    return trial_ask_script(trial, "sharpen_peers.py", arguments);
}

static void print_deconvolution(Trial *trial, const char *label, const char *kernel, bool is_plain)
{
    g_autofree char *name = g_strconcat("deconvolve ", label, is_plain ? ", plain" : "", NULL);
    g_autofree char *steps = g_strdup_printf("deconvolve kernel=%s iterations=%d %s", kernel,
                                             ROUNDS, is_plain ? "noise=0 edge=wrap" : "");
    Figures ours = trial_measure(trial, steps);
    printf("| %-32s | %-9s |", name, ours.method);
    print_cell(ours.kernels, 1);
    print_cell(ours.kernels / trial->copy_ms, 0);
    print_cell(ours.whole, 1);
    print_cell(is_plain && trial->machine->gpu ? peer_ms(trial, "cupy", kernel) : 0, 0);
    print_cell(ours.cpu, 0);
    print_cell(is_plain ? peer_ms(trial, "opencv", kernel) : 0, 0);
    print_cell(ours.gpu_copies, 2);
    print_cell(ours.cpu_copies, 2);
    g_print("\n");
}

static void print_deconvolutions(const Machine *machine)
{
    g_auto(Trial) trial = new_trial(machine, floats(3));
    printf(
        "\n%d rounds on %dx%d float RGB, whose copy takes %.3f. Times in ms, peaks in copies.\n\n"
        "| Work | Method | Kernels | ÷ copy | + PCIe | CuPy | CPU all | OpenCV | GPU peak | CPU "
        "peak |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        ROUNDS, WIDTH, HEIGHT, trial.copy_ms);
    g_autofree char *dense = kernel_text(DENSE_SIDE, DENSE_SIDE, KERNEL_POSITIVE);
    for (int is_plain = 1; is_plain >= 0; is_plain--) {
        print_deconvolution(&trial, "31×31", dense, is_plain);
        print_deconvolution(&trial, "gaussian:1.5", "gaussian:1.5", is_plain);
    }
    print_deconvolution(&trial, "gaussian:3", "gaussian:3", false);
    print_deconvolution(&trial, "disc:3", "disc:3", false);
    print_deconvolution(&trial, "disc:60", "disc:60", false);
}

static void print_unsharp(const Machine *machine, WpFormat format, const char *label)
{
    g_auto(Trial) trial = new_trial(machine, format);
    Figures blur = trial_measure(&trial, "blur sigma=3");
    for (int is_each = 0; is_each < 2; is_each++) {
        Figures ours = trial_measure(&trial, is_each ? "unsharp sigma=3 space=stored channels=each"
                                                     : "unsharp sigma=3 space=stored");
        printf("| %-10s | %-9s |", label, is_each ? "each" : "luminance");
        print_cell(ours.kernels, 3);
        print_cell(blur.kernels, 3);
        print_cell(ours.kernels / blur.kernels, 2);
        print_cell(ours.whole, 1);
        print_cell(ours.cpu, 0);
        print_cell(blur.cpu, 0);
        g_print("\n");
    }
}

void print_sharpen_tables(const Machine *machine)
{
    if (row_is_wanted(machine, "deconvolve"))
        print_deconvolutions(machine);
    if (!row_is_wanted(machine, "unsharp"))
        return;
    printf("\nunsharp sigma=3 on the stored values of %dx%d, beside blur. Times in ms.\n\n"
           "| Format | Channels | Kernels | Blur's | Ratio | + PCIe | CPU all | Blur's |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|\n",
           WIDTH, HEIGHT);
    print_unsharp(machine, srgb8(3), "8-bit RGB");
    print_unsharp(machine, srgb8(4), "8-bit RGBA");
    print_unsharp(machine, floats(3), "Float RGB");
    print_unsharp(machine, floats(4), "Float RGBA");
}
