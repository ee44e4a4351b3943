/* What a fill's options mean, for the scout that runs before it. */
#pragma once

#include "fill/flood.h"
#include "op.h"

extern const WpOp wp_op_fill;

bool wp_fill_is_seeded(const WpOptions *options);

/* The seeds come relative to `origin`. */
WpFlood wp_fill_describe(const WpOptions *options, WpPoint origin);

/* How far from its region a fill can paint. */
int wp_fill_margin(const WpOptions *options);
