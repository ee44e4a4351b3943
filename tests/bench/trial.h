/* One image, on which steps are timed on both back ends, with their peaks of memory. */
#pragma once

#include "bench.h"

typedef struct {
    const Machine *machine;
    WpImage *image, *result, *wanted; /* the last two are the GPU's and the CPU's */
    WpBuffer src, dst;
    double copy_ms;
} Trial;

/* It takes `image`. */
Trial trial_new(const Machine *machine, WpImage *image);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

typedef struct {
    double kernels, whole, cpu;
    double gpu_copies, cpu_copies; /* the peaks, with the source and the result */
    const char *method;
} Figures;

Figures trial_measure(Trial *trial, const char *steps);

/* The script gets the image above the CPU's last result, and prints a number. */
double trial_ask_script(const Trial *trial, const char *script, const char *arguments);
