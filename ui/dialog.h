/* A filter's dialog. wp_toolkit_init() comes first. */
#pragma once

#include "core/run/runner.h"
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
    const WpDialogSource *(*read)(WpSourceChoice choice, void *data, GError **error);
    bool (*check)(const WpRecipe *recipe, void *data, GError **error); /* whether OK could run it */
    void *data;
} WpDialogHost;

/* The settings that `text` holds for this dialog, or its defaults for NULL. */
WpRecipe *wp_dialog_settings(const WpOp *op, const char *text, GError **error);

/* Returns what to run, or NULL after Cancel or an error. `settings` is where the dialog starts, and
 * becomes where it ended. */
WpRecipe *wp_dialog_run(const WpDialogHost *host, WpRecipe **settings, GError **error);
