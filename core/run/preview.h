/* A source that stays on its device, with the result of the last recipe beside it. The whole image
 * is computed, so every zoom shows what the recipe will give. For one thread at a time. */
#pragma once

#include "look.h"
#include "runner.h"

typedef struct WpPreview WpPreview;

/* The other layers, for a sheet that is to be seen among them. Any may be NULL. */
typedef struct {
    /* The image without the sheet, and with opaque black and white in its place; all or none. */
    WpLayer *views[3];
    WpLayer *paint; /* that the sheet has before the recipe */
} WpBackdrop;

/* Gives `backdrop` a share of what `from` has, in place of its own. */
void wp_backdrop_set(WpBackdrop *backdrop, WpBackdrop from);

/* `devices` and the input's images are borrowed. */
WpPreview *wp_preview_new(WpDevices *devices, WpInput input);
void wp_preview_free(WpPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpPreview, wp_preview_free)

/* For all that follows, and freeing too. */
void wp_preview_watch(WpPreview *preview, WpMonitor monitor);

void wp_preview_set_backdrop(WpPreview *preview, WpBackdrop backdrop);

/* Gives back the GPU memory that only an update needs. */
void wp_preview_trim(WpPreview *preview);

/* Starts the recipe's device and sends it the source, which an update would else have to do. */
void wp_preview_start(WpPreview *preview, const WpRecipe *recipe);

/* Runs a prepared recipe; device=auto takes the GPU whenever that works. The result has an image
 * only where it is a picture. After an error or a NULL recipe, looks show the source. */
WpResult *wp_preview_update(WpPreview *preview, const WpRecipe *recipe, GError **error);

/* As 8-bit sRGB with alpha. A picture fills the window, wherever that looks. */
WpImage *wp_preview_look(WpPreview *preview, WpViewport viewport, bool at_result, GError **error);

/* The paint at a pixel, or where there is none what shows; as 0xRRGGBBAA in sRGB. 0 after an error.
 */
guint32 wp_preview_pick(WpPreview *preview, WpPoint pixel);

/* What an update would show there, roughly and far sooner; or NULL. It follows a start, and changes
 * nothing that looks show. */
WpImage *wp_preview_sketch(WpPreview *preview, const WpRecipe *recipe, WpViewport viewport);
