/* What the two kernels of a spline share. */
#pragma once

#include "core/maths/filters/spline.h"
#include "isa.h"

enum { TILE_FLOATS = 2048, TILE_HEIGHT = 128 };

typedef struct {
    const WpView *src, *dst;
    WpGrid x, y;
    WpEdge edge;
    int lanes;
} Pass;

/* The four rows that a spline reaches, each in the slot of its index modulo 4. */
static inline float *ring_row(float *ring, int index)
{
    return ring + (index & 3) * (TILE_FLOATS + 16);
}

enum { RING_FLOATS = 4 * (TILE_FLOATS + 16) };
