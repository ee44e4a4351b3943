/* Telling GIMP of the procedures and their menu entries. */
#pragma once

#include <libgimp/gimp.h>

#include "ui/model/script.h"

enum { WP_RUN_MODE, WP_IMAGE, WP_DRAWABLE, WP_COMMON_ARGUMENTS };
enum { WP_MAX_RETURNS = 5 };

void wp_query(void);

/* The GimpParamDefs between the common arguments and `options`. `op` is NULL for `run`. */
GArray *wp_own_arguments(const WpOp *op);
