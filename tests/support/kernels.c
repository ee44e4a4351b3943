#include "kernels.h"

char *kernel_text(int width, int height, KernelKind kind)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(width * 4096 + height);
    GString *text = g_string_new(NULL);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int weight = g_rand_int_range(random, 1, 100);
            gboolean corner = (x == 0 || x == width - 1) && (y == 0 || y == height - 1);
            if (kind == KERNEL_SIGNED && (x + 2 * y) % 3 == 1)
                weight = -weight;
            if (kind == KERNEL_RANK_ONE)
                weight = (1 + x * x % 11 + (x == 0)) * (2 + y * 5 % 7);
            if (kind == KERNEL_EVEN)
                weight = 1;
            if (kind == KERNEL_SPARSE && !corner &&
                g_rand_int_range(random, 0, width * height) >= 20)
                weight = 0;
            g_string_append_printf(text, "%s%d", x ? "," : y ? ";" : "", weight);
        }
    }
    return g_string_free(text, FALSE);
}
