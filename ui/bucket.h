/* The bucket tool: a list of clicks, each with the settings that it was made with. */
#pragma once

#include "ui/widgets/widgets.h"

typedef struct WpBucket WpBucket;

/* Whether these settings fill nothing without a click. */
bool wp_bucket_needs_clicks(const WpRecipe *settings);

/* The options that clicks take the place of. Ends with NULL. */
extern const char *const wp_bucket_seed_options[];

WpBucket *wp_bucket_new(WpNotify changed);
void wp_bucket_free(WpBucket *bucket);

/* Its buttons, for a panel that edits `settings`, a recipe of one fill. */
GtkWidget *wp_bucket_controls_new(WpBucket *bucket, const WpRecipe *settings, GString *mnemonics);

/* For a new source, which lies at `area` in the image. The clicks stay where they are on the
 * canvas, or go where that is outside it. */
void wp_bucket_start(WpBucket *bucket, WpDocument image, WpRect area);

/* A WpClickFunc, whose data is the bucket. */
void wp_bucket_click(WpPoint pixel, void *data);

/* What the clicks come to; NULL while there is nothing to fill. */
WpRecipe *wp_bucket_recipe(WpBucket *bucket);
