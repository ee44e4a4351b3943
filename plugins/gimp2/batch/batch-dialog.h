/* Filters ▸ Warpaint ▸ Tools ▸ Batch. */
#pragma once

/* Returns the report of the last batch that ran, or NULL for none. */
char *wp_batch_dialog_run(int *failed);
