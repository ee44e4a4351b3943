/* Saving a batch's result: in a format that holds it, and whole or not at all. */
#pragma once

#include "batch-image.h"
#include "files.h"

typedef struct {
    const char *folder;
    const char *suffix; /* NULL for the input's own, where that format holds the result */
    WpOverwriteGuard *guard;
} WpBatchTarget;

/* Returns the path of the new file. */
char *wp_batch_save(const WpBatchImage *work, const WpRecipe *recipe, const char *input,
                    WpBatchTarget where, GError **error);
