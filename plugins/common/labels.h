/* The operations and the procedures share a menu, and so must share a language. GLib's gettext
 * would give the operations English wherever GIMP has no catalogue of its own. */
#pragma once

#include "core/recipe/op.h"

#undef _
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): as in GLib */
#define _(text) dgettext(GETTEXT_PACKAGE, text)

#define WP_MENU "<Image>/Filters/Warpaint"

/* `op` is NULL for all that is no one filter. */
static inline WpGroup wp_group_of(const WpOp *op)
{
    return op ? op->group : WP_GROUP_TOOLS;
}

/* For GIMP 3, which takes it translated. */
static inline char *wp_group_path(const char *menu, WpGroup group)
{
    return g_strconcat(menu, "/", _(wp_group_labels[group]), NULL);
}
