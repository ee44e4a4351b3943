/* Straightening a page, and evening out a page and a sky. */
#include "tests/support/drawings.h"
#include "tests/support/fields.h"
#include "trial.h"

enum { WIDTH = 6000, HEIGHT = 4000, PAGE_WIDTH = 2480, PAGE_HEIGHT = 3508 };

/* Print at three times its size, as at 300 dpi. */
static WpImage *new_scan(int width, int height, int channels, bool is_bilevel)
{
    g_autoptr(WpImage) page = page_new(width / 3 + 1, height / 3 + 1, 2);
    WpImage *scan = wp_image_new(width, height, srgb8(channels), NULL);
    for (size_t at = 0; at < wp_image_bytes(scan); at++) {
        int x = (int)(at / channels % width), y = (int)(at / channels / width);
        int level = *wp_image_at(page, x / 3, y / 3);
        scan->pixels[at] = is_bilevel ? 255 * (level > 128)
                                      : level * (2 * width - x) / (2 * width) + at * 7919 % 5;
    }
    return scan;
}

static WpImage *new_sky(void)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, 0.1, 0.002, 1);
    field_scatter(&field, 160, 3, 50, 5000);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            *field_at(&field, x, y) +=
                (float)(0.1 / pow(1 + pow(hypot(x - 2800, y - 2100) / 4000, 2), 2));
    return g_steal_pointer(&field.image);
}

/* It takes `image`. `depth` is that in which Leptonica gets it, or NULL. */
static void print_row(const Machine *machine, const char *steps, const char *label, WpImage *image,
                      const char *depth)
{
    g_auto(Trial) trial = trial_new(machine, image);
    Figures ours = trial_measure(&trial, steps);
    double one = 0;
    if (!machine->kernels_only) {
        g_autoptr(WpRecipe) recipe = wp_recipe_parse(steps, NULL);
        one = median_ms(run_whole,
                        &(Job){machine->one_thread, recipe, image, trial.wanted, .frames = 1},
                        HOST_SAMPLES);
    }
    printf("| %-24s | %-22s |", steps, label);
    print_cell(ours.kernels, 2);
    print_cell(ours.whole, 1);
    print_cell(one, 0);
    print_cell(ours.cpu, 0);
    print_cell(depth ? trial_ask_script(&trial, "scans_peers.py", depth) : 0, 0);
    g_print("\n");
}

void print_scans_table(const Machine *machine)
{
    if (!row_is_wanted(machine, "scans"))
        return;
    printf("\nA4 is %dx%d, and the others %dx%d. Times in ms.\n\n"
           "| Step | Image | Kernels | + PCIe | CPU 1 | CPU all | Leptonica "
           "|\n|---|---|--:|--:|--:|--:|--:|\n",
           PAGE_WIDTH, PAGE_HEIGHT, WIDTH, HEIGHT);
    print_row(machine, "straighten", "A4, black and white",
              new_scan(PAGE_WIDTH, PAGE_HEIGHT, 1, true), "1");
    print_row(machine, "straighten", "A4, grey", new_scan(PAGE_WIDTH, PAGE_HEIGHT, 1, false), "8");
    print_row(machine, "straighten", "A4, RGB", new_scan(PAGE_WIDTH, PAGE_HEIGHT, 3, false), "32");
    print_row(machine, "straighten", "Page, RGB", new_scan(WIDTH, HEIGHT, 3, false), NULL);
    print_row(machine, "straighten angle=2", "Sky, float grey", new_sky(), NULL);
    print_row(machine, "background mode=divide", "Page, RGB", new_scan(WIDTH, HEIGHT, 3, false),
              NULL);
    print_row(machine, "background", "Sky, float grey", new_sky(), NULL);
}
