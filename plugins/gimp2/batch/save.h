/* Saving a batch's result: in a format that holds it, and whole or not at all. */
#pragma once

#include "batch-image.h"
#include "files.h"

/* Returns the path of the new file. */
char *wp_batch_save(const WpBatchImage *work, const WpRecipe *recipe, const char *input,
                    const char *folder, WpOverwriteGuard *guard, GError **error);
