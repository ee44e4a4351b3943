/* GEGL with a build's operations, as an application would load them. */
#pragma once

#include <gegl.h>

#include "tests/support/devices.h"

/* `module_folder` is the build's folder with the CUDA module to use. */
void start_gegl(const char *module_folder);
void stop_gegl(void);

const Babl *babl_format_of(WpFormat format);
GeglBuffer *buffer_of(const WpImage *image, int x, int y);
WpImage *image_of(GeglBuffer *buffer, WpFormat format);

typedef struct {
    GeglNode *graph, *last, *sink;
} Graph;

/* `chain` is as for the gegl command. */
Graph graph_new(GeglBuffer *source, const char *chain);
void graph_clear(Graph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

GeglBuffer *graph_render(const Graph *graph);

/* A text property of the last operation. */
char *graph_text(const Graph *graph, const char *name);

/* Why device=cuda does not run, or NULL. */
char *find_missing_gpu(void);
