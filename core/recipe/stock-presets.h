/* The presets that come with Warpaint, for the dialogs and the command. Each runs on any image. */
#pragma once

#include <glib.h>

/* Names and help are translated where shown. Scripts rely on the English names. */
typedef struct {
    const char *name, *help, *recipe;
} WpStockPreset;

/* Ends with an entry that has no name. */
extern const WpStockPreset wp_stock_presets[];

/* By its English or its translated name, in any case, and with hyphens for spaces if need be. */
const WpStockPreset *wp_stock_preset_find(const char *name, GError **error);
