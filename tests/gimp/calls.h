/* The benchmark of whole calls. docs/performance.md explains its tables. */
#pragma once

#include "fixtures.h"

enum { WIDTH = 6000, HEIGHT = 4000, SAMPLES = 5 };

static inline double milliseconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1000;
}

/* Copies of a photograph, since a larger one of the same would have few edges. It is 8-bit RGBA. */
WpImage *tile_photograph(int width, int height);

/* A new image with this one layer, in a precision of its own, and without undo. */
gint32 new_bench_layer(const WpImage *pixels, GimpPrecision precision);

/* The time of one call, whose layer is then deleted. `device`, which may be NULL, gets what ran. */
double time_call(gint32 layer, const char *recipe, const char **device);

/* Of a layer of WIDTH and HEIGHT: the bare read and write by tiles. */
double time_transport(gint32 layer);

void time_calls(void);
void time_first_calls(void);
void measure_growth(void);
void measure_soak(void);
