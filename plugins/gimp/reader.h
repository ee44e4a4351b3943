/* Pixels from GIMP. An indexed drawable comes as 8-bit RGB, through its colour map. */
#pragma once

#include "core/image/row-stream.h"
#include "core/recipe/recipe.h"
#include "progress.h"

typedef struct WpReader WpReader;

/* With `owns`, the drawable is loose, and is deleted with the reader. */
WpReader *wp_reader_new(WpItem drawable, bool owns, GError **error);
void wp_reader_free(WpReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpReader, wp_reader_free)

WpFormat wp_reader_format(const WpReader *reader);

/* `image` lies within the drawable, with its corner at `origin`. `stream` may be NULL; where its
 * run ends, so does the reading. */
void wp_reader_fill(WpReader *reader, WpImage *image, WpPoint origin, WpRowStream *stream,
                    WpProgress progress);

/* Reads what wp_fill_read_bounds() asks for. Returns NULL without an error where that gives up. */
WpImage *wp_reader_read_bounds(WpReader *reader, const WpRecipe *recipe, WpRect *part,
                               GError **error);

/* On the canvas. */
WpRect wp_drawable_area(WpItem drawable);

WpImage *wp_read_drawable(WpItem drawable, GError **error);

/* Both are on the canvas, and nothing outside that is selected. */
WpRect wp_selection_bounds(WpDocument image);
WpImage *wp_read_selection(WpDocument image, WpRect area, GError **error);
