/* The bucket tool: its layers, its colours and its buttons, around a list of clicks. */
#pragma once

#include "ui/model/recent-colors.h"
#include "ui/widgets/form.h"
#include "ui/widgets/viewer.h"

typedef struct WpBucket WpBucket;

/* Whether these settings fill nothing without a click. */
bool wp_bucket_needs_clicks(const WpRecipe *settings);

/* The options that clicks take the place of. Ends with NULL. */
extern const char *const wp_bucket_click_options[];

typedef struct {
    WpDocument image;
    WpRenderer *renderer;
    WpNotify changed;    /* the clicks */
    WpNotify recolored;  /* the settings' colour */
    WpNotify rearranged; /* the settings' layers */
} WpBucketOwner;

WpBucket *wp_bucket_new(WpBucketOwner owner, WpRecentColors recent);
void wp_bucket_free(WpBucket *bucket);

/* Its two parts of a panel that edits `settings`, a recipe of one fill. */
GtkWidget *wp_bucket_layers_new(WpBucket *bucket, WpRecipe *settings, WpFormContext *context);
GtkWidget *wp_bucket_controls_new(WpBucket *bucket, WpFormContext *context);

/* For a source that lies at `area` in the image. */
void wp_bucket_follow(WpBucket *bucket, WpRect area);

WpClickFunc wp_bucket_click; /* whose data is the bucket */
void wp_bucket_take_color(void *data, guint32 color);
bool wp_bucket_has_clicks(const WpBucket *bucket);

/* What the clicks come to; NULL while there is nothing to fill. A preview gets a step for each, so
 * that it runs only the last. */
WpRecipe *wp_bucket_recipe(WpBucket *bucket, bool is_preview);
