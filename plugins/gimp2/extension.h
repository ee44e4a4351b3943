/* The extension that starts with GIMP and stays: it keeps the resident engine's address, and tidies
 * up after a Cancel. It never touches pixels or progress, since GIMP could end it for either, and
 * cannot start it again. */
#pragma once

#include <libgimp/gimp.h>

#define WP_EXTENSION "extension-warpaint"

void wp_extension_query(void);

/* Returns only where the engine is switched off, or cannot be kept. */
void wp_extension_run(void);

/* For plug-ins. It is NULL where the extension is not running. */
char *wp_extension_address(void);

/* Has a loose item deleted if this process ends before it signs off. */
void wp_extension_watch_orphan(gint32 item);
void wp_extension_sign_off(void);
