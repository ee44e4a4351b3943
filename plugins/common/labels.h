/* The operations and the procedures share a menu, and so must share a language. GLib's gettext
 * would give the operations English wherever GIMP has no catalogue of its own. */
#pragma once

#include <glib/gi18n-lib.h>

#undef _
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): as in GLib */
#define _(text) dgettext(GETTEXT_PACKAGE, text)

#define WP_MENU "<Image>/Filters/Warpaint"
