/* A filter's dialog. wp_toolkit_init() comes first. */
#pragma once

#include "core/run/preview.h"
#include "ui/model/recent-colors.h"
#include "version.h"

/* A source in memory. It lasts until the dialog has ended. */
typedef struct {
    WpInput input;
    const char *name;
    WpRect area; /* on the canvas */
} WpDialogSource;

/* What the plug-in does for the dialog. */
typedef struct {
    const WpOp *op; /* NULL for a recipe of any steps */
    WpDocument image;
    WpDevices *devices;
    WpFrontEnd front_end;
    const char *presets_path;
    const char *const *layers; /* their names, from the top */
    const WpDialogSource *(*read)(const WpOptions *job, void *data, GError **error);
    bool (*check)(const WpRecipe *recipe, void *data, GError **error); /* whether OK could run it */
    void *data;

    /* For the bucket tool. The functions go by the source that was last read. */
    WpRecentColors recent;
    const char *(*arrange)(WpRecipe *settings, void *data); /* it may return a notice */
    bool (*read_backdrop)(const WpRecipe *settings, void *data, WpBackdrop *borrowed,
                          GError **error);
} WpDialogHost;

/* The settings that `text` holds for this dialog, or its defaults for NULL. */
WpRecipe *wp_dialog_settings(const WpOp *op, const char *text, GError **error);

/* For a preset or the last values. The bucket tool's layers belong to the image, so they are left
 * out. */
char *wp_dialog_spell_settings(const WpOp *op, const WpRecipe *settings);

/* Returns what to run, or NULL after Cancel or an error. `settings` is where the dialog starts, and
 * becomes where it ended. */
WpRecipe *wp_dialog_run(const WpDialogHost *host, WpRecipe **settings, GError **error);
