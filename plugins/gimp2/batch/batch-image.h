/* One file of a batch while it is open in GIMP. */
#pragma once

#include <libgimp/gimp.h>

#include "core/recipe/recipe.h"

typedef struct {
    gint32 image;
    int layer_count;    /* as it was loaded */
    gint32 plain_layer; /* the file's layer, where that alone is the picture; or -1 */
    gint32 new_layer;   /* or -1 */
    char *report;       /* of plug-in-warpaint-run */
} WpBatchImage;

#define WP_NO_BATCH_IMAGE ((WpBatchImage){.image = -1, .plain_layer = -1, .new_layer = -1})

bool wp_batch_image_load(WpBatchImage *work, const char *path, GError **error);

/* In a process of its own, so that a crash costs only this file. Where the recipe makes a picture,
 * that takes the place of the image. */
bool wp_batch_image_filter(WpBatchImage *work, const WpRecipe *recipe, GError **error);

/* Leaves one layer, with what is visible, and returns it; or -1 with GIMP's error set. */
gint32 wp_batch_image_merge(const WpBatchImage *work, const WpRecipe *recipe);

void wp_batch_image_clear(WpBatchImage *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpBatchImage, wp_batch_image_clear)
