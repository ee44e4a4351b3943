/* GEGL's buffers as a source and a sink of rows, which copy on all of GEGL's threads. */
#pragma once

#include <gegl.h>

#include "core/image/rows.h"

typedef struct {
    GeglBuffer *buffer;
    const Babl *format; /* of the rows on the core's side */
    GeglRectangle area;
    GeglRectangle copied; /* the part of it that the buffer gives or takes */
} WpGeglEnd;

/* They borrow `end`. */
WpRowSource wp_gegl_row_source(WpGeglEnd *end);
WpRowSink wp_gegl_row_sink(WpGeglEnd *end);
