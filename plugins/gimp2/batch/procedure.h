/* plug-in-warpaint-batch. */
#pragma once

#include <libgimp/gimp.h>

#include "ui/model/script.h"

#define WP_BATCH_PROCEDURE WP_PROCEDURE_PREFIX "batch"

void wp_batch_query(void);

/* `out` starts with a status of success. Returns how many values it holds in the end. */
int wp_batch_run(int count, const GimpParam *arguments, GimpParam *out);
