/* The extension that starts with GIMP and stays: it keeps the resident engine's address, and tidies
 * up after a Cancel. It never touches pixels or progress, since GIMP could end it for either, and
 * cannot start it again. Each version has its own extension.c. */
#pragma once

#include "version.h"

#define WP_EXTENSION "extension-warpaint"
#define WP_ADDRESS_PROCEDURE WP_EXTENSION "-address"
#define WP_ORPHAN_PROCEDURE WP_EXTENSION "-orphan"
#define WP_KEEPER_PROCESS "warpaint-keeper"
#define WP_PRIVATE "Private to Warpaint, and may change"

/* For plug-ins. It is NULL where the extension is not running. */
char *wp_extension_address(void);

/* Has a loose item deleted if this process ends before it signs off. */
void wp_extension_watch_orphan(WpItem item);
void wp_extension_sign_off(void);
