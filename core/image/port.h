/* Pixels that the caller keeps in a layout of its own, and copies on demand. On the GPU they pass
 * through the back end's window, so that the host never holds a second copy of the image. */
#pragma once

/* Rows have no padding. Both are called on the thread that runs the recipe, and again after a
 * fault. */
typedef struct {
    void (*fetch)(void *data, int first_row, int rows, void *pixels);
    void (*store)(void *data, int first_row, int rows, void *pixels);
    void *data;
    int tile_height; /* bands are a multiple of it, where that fits */
} WpPort;
