/* Getting a source's pixels: no more of them than a recipe needs. */
#pragma once

#include "sources.h"

/* Reads the selection, and makes room for the pixels. Leaves those NULL where the selection misses
 * the source. */
bool wp_source_open(WpSource *source, const WpRecipe *recipe, GError **error);

/* Fills the pixels in. It stops early where the stream's run has ended. */
void wp_source_fetch(WpSource *source, WpRowStream *stream, WpProgress progress);

/* Both at once, and of all the source. A selection that misses it is an error. */
bool wp_source_read_whole(WpSource *source, const WpRecipe *recipe, GError **error);

void wp_source_refuse_selection(const WpSource *source, GError **error);

WpInput wp_source_to_input(const WpSource *source, const WpOptions *job);
