/* Blurring and plain Richardson-Lucy in float64, straight from their definitions. */
#pragma once

#include "samples.h"

/* Of one channel, or a kernel. */
typedef struct {
    int width, height;
    double *values;
} Plane;

Plane plane_new(int width, int height);
Plane plane_of(const WpImage *image, int channel);
void plane_clear(Plane *plane);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plane, plane_clear)

/* With a sum of 1, from an inline kernel or a file's rows. */
Plane plane_of_kernel(const char *text);

/* The part may lie beyond the border. `edge` is as for resolve(). */
Plane plane_part(Plane plane, WpRect part, char edge);

/* As linear grey floats. */
WpImage *plane_to_image(Plane plane);

Plane plane_convolve(Plane plane, Plane kernel, bool correlates, char edge);
Plane plane_lucy(Plane data, Plane kernel, int rounds, char edge);
