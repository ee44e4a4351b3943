/* A port to GEGL's buffers, which copies on all of GEGL's threads. */
#pragma once

#include <gegl.h>

#include "core/image/port.h"

typedef struct {
    GeglBuffer *buffer;
    const Babl *format; /* of the rows on the core's side */
} WpGeglEnd;

typedef struct {
    GeglRectangle area;
    WpGeglEnd input, output;
} WpGeglBuffers;

/* It borrows `buffers`. */
WpPort wp_gegl_port(WpGeglBuffers *buffers);
