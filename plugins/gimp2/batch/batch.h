/* plug-in-warpaint-batch: one recipe over many files. docs/batches.md describes it. */
#pragma once

#include <libgimp/gimp.h>
#include <stdbool.h>

#include "ui/model/script.h"

#define WP_BATCH_PROCEDURE WP_PROCEDURE_PREFIX "batch"

void wp_batch_query(void);

/* Fills `out` with the status and at most two values, and returns how many it set in all. */
int wp_batch_run(int count, const GimpParam *arguments, GimpParam *out);
