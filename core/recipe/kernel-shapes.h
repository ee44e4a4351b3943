/* The table of built-in kernels. */
#pragma once

#include "param.h"

enum { WP_SHAPE_MAX_NUMBERS = 2 };

typedef struct {
    const char *name, *label;
    WpParam numbers[WP_SHAPE_MAX_NUMBERS + 1]; /* their defaults serve dialogs only */
    WpKernel *(*make)(const double *numbers);
    const char *fixed;
    bool is_blur;
} WpKernelShape;

/* Ends with an entry that has no name. */
extern const WpKernelShape wp_kernel_shapes[];
