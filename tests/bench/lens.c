/* The lens blur, with depth maps from easy to absurd. tests/bench/gegl.c has its peer. */
#include "trial.h"

enum { WIDTH = 6000, HEIGHT = 4000 };

void print_lens_table(const Machine *machine)
{
    static const char *const options[] = {
        "radius=30 depth=layer:scene focus=0.3",
        "radius=30 depth=layer:scene focus=0.3 blades=6 highlights=5",
        "radius=10 depth=layer:scene focus=0.3",
        "radius=100 depth=layer:scene focus=0.3",
        "radius=30 depth=layer:noise",
        "radius=30"};
    if (!row_is_wanted(machine, "lens"))
        return;
    put_layer("scene", depth_map_new(WIDTH, HEIGHT), 0, 0);
    put_layer("noise", image_noise(WIDTH, HEIGHT, srgb8(1), 1), 0, 0);
    printf("\nLens blur of %dx%d in 8-bit RGB. Times in ms, and memory in copies as floats.\n\n"
           "| Options | Kernels | + PCIe | CPU all | GPU memory | CPU memory "
           "|\n|---|--:|--:|--:|--:|--:|\n",
           WIDTH, HEIGHT);
    g_auto(Trial) trial = trial_new(machine, patchy_image(WIDTH, HEIGHT, srgb8(3)));
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *steps = g_strconcat("lens-blur ", options[i], NULL);
        Figures ours = trial_measure(&trial, steps);
        printf("| %-60s |", options[i]);
        print_cell(ours.kernels, 1);
        print_cell(ours.whole, 1);
        print_cell(ours.cpu, 0);
        print_cell(ours.gpu_copies, 1);
        print_cell(ours.cpu_copies, 1);
        g_print("\n");
    }
}
