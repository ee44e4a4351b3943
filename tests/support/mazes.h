/* Black and white images that are hard to flood, and a plain flood to check against. */
#pragma once

#include "samples.h"

typedef enum {
    MAZE_OPEN,
    MAZE_SERPENTINE, /* one corridor, a pixel wide, along the rows */
    MAZE_UPRIGHT,    /* the same along the columns */
    MAZE_SPIRAL,
    MAZE_CHECKERBOARD,
    MAZE_NOISE,        /* 62% open, where a fill just gets through */
    MAZE_SPARSE_NOISE, /* 42% open, where it just does with diagonals */
    MAZE_KINDS
} MazeKind;

extern const char *const maze_names[MAZE_KINDS];

/* 8-bit grey. White is open, and so is the top row of noise, which puts (0, 0) in a large region.
 */
WpImage *maze_new(MazeKind kind, int width, int height);

/* The pixels of an 8-bit grey image that equal the seed and connect to it, as 255. */
WpImage *reference_flood(const WpImage *image, int x, int y, bool diagonal);

double count_nonzero(const WpImage *gray);

/* As 8-bit RGBA. */
WpImage *read_png(const char *path);
