/* Choosing, saving and deleting named presets. The user's own come before the stock ones. */
#pragma once

#include "widgets.h"

typedef struct {
    const char *path; /* of the presets' file; borrowed */
    char *(*current)(void *data);
    bool (*load)(const char *recipe, void *data, GError **error);
    void *data;
    const WpOp *op; /* only stock presets of this one step are listed; NULL for all */
} WpPresetOwner;

/* `labels` may be NULL. */
GtkWidget *wp_preset_bar_new(WpPresetOwner owner, GtkSizeGroup *labels, GString *mnemonics);

/* Once the settings are no longer the chosen preset's. */
void wp_preset_bar_unset(GtkWidget *widget);
