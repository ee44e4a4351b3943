/* A tile's way between an image in host memory and the GPU. */
#pragma once

#include "core/backend/buffer.h"

/* Room on the GPU for pixels like those of `host`. */
WpBuffer wp_tiled_alloc(WpBackend *gpu, WpView host, WpRect area);

/* An area of a host's view, on the GPU. Beyond the view, `edge` says what it holds. */
WpBuffer wp_tiled_send(WpBackend *gpu, WpView host, WpRect area, WpEdge edge);

/* Fills an area of a host's view from a tile that stands for the area `whole`. */
void wp_tiled_fetch(WpBackend *gpu, WpView tile, WpRect whole, WpView host, WpRect area);
