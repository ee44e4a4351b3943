/* Calls from the menu: dialogs, and the last values that Repeat takes. `op` is NULL for `run`. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

/* Whether GIMP has a screen for dialogs. */
static inline bool wp_has_screen(void)
{
    return gimp_display_name() != NULL;
}

/* Both return what to run, or NULL after Cancel or an error. `given` are a script's settings to
 * start from, or NULL. */
WpRecipe *wp_ask_user(WpDevices *devices, const WpOp *op, WpSubject subject, const WpRecipe *given,
                      GError **error);
WpRecipe *wp_repeat_last(WpDevices *devices, const WpOp *op, WpSubject subject, GError **error);

void wp_show_info(const char *info);

/* Before any window. `icon` names one of Warpaint's. */
void wp_start_ui(const char *icon);
