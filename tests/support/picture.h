/* What the float64 references share: an image, and a step's words. */
#pragma once

#include "samples.h"

/* The accuracy that docs/filters.md promises, as shares of the largest magnitude. */
#define GAUSSIAN_ACCURACY 2e-4
#define OTHER_ACCURACY 1e-5

typedef struct {
    int width, height;
    bool has_alpha, linear;
    Color *pixels;
    double accuracy;  /* what the steps so far may be off by */
    bool blurred;     /* errors count premultiplied */
    Color *coverage;  /* where errors count by the alpha of a blur instead */
    Color *strengths; /* where the pixels are directions: how firmly each is defined */
} Picture;

Picture read_picture(const WpImage *image);
size_t area(const Picture *picture);
Color *copy_pixels(const Picture *picture);
double recode(double value, bool from_linear, bool to_linear);
void set_linear(Picture *picture, bool linear);
double largest_magnitude(const Picture *picture, bool premultiplied);

/* `edge` is the first letter of the mode. Returns -1 for nothing. */
int resolve(int at, int length, char edge);

/* A step's words, up to the next step. */
typedef char *const *Step;

const char *word(Step step, const char *key, const char *fallback);
bool says(Step step, const char *key, const char *value);
double number(Step step, const char *key, double fallback);

/* It reads only inline kernels. */
void reference_convolve(Picture *picture, Step step, char edge);

void reference_selective_blur(Picture *picture, Step step, char edge, int colors);

/* It needs the noise to be given. */
void reference_denoise(Picture *picture, Step step, char edge, int colors);
