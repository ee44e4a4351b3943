/* Seeded kernels, as inline text. */
#pragma once

#include <glib.h>

typedef enum {
    KERNEL_POSITIVE,
    KERNEL_SIGNED,
    KERNEL_RANK_ONE,
    KERNEL_EVEN,   /* all ones, whose rounding errors add up rather than cancel */
    KERNEL_SPARSE, /* the corners and about twenty more */
} KernelKind;

char *kernel_text(int width, int height, KernelKind kind);
