/* Cutting a primitive's output into parts that fit the GPU, and moving their pixels. */
#pragma once

#include "core/backend/buffer.h"
#include "core/base/rect.h"

/* Of the GPU's memory, for the FFT's own buffers. The rest holds at least one of its tiles. */
#define WP_FFT_SHARE 0.4

typedef struct {
    WpPoint size;   /* of the whole output */
    WpPoint margin; /* the pixels that a part needs beside its own, on both sides together */
    WpPoint step;   /* a part's sides are multiples of these; 0 counts as 1 */
    double bytes;   /* on the GPU, for each pixel of a part and its margin */
    double reserved_share;
    void (*run)(WpBackend *gpu, WpRect area, const void *task);
    const void *task;
} WpCut;

size_t wp_tiled_spare_memory(WpBackend *parts);

/* Whether most of the work would go into the margins. */
bool wp_cut_is_wasteful(WpBackend *parts, WpCut cut);

void wp_cut_run(WpBackend *parts, WpCut cut);

/* What a pixel of a view takes on the GPU, with its conversion. */
double wp_part_bytes(WpBackend *parts, const WpView *view);

/* An area of a host's view, on the GPU. Beyond the view, `edge` says what it holds. */
WpBuffer wp_part_send(WpBackend *gpu, WpView host, WpRect area, WpEdge edge);

/* Room on the GPU for pixels like those of `host`. */
WpBuffer wp_part_new(WpBackend *gpu, WpView host, WpRect area);

/* Fills an area of a host's view from a part, starting at the part's pixel `from`. */
void wp_part_fetch(WpBackend *gpu, WpView part, WpPoint from, WpView host, WpRect area);
