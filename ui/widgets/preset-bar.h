/* Choosing, saving and deleting named presets. */
#pragma once

#include "widgets.h"

typedef struct {
    const char *path; /* of the presets' file; borrowed */
    char *(*current)(void *data);
    bool (*load)(const char *recipe, void *data, GError **error);
    void *data;
} WpPresetOwner;

GtkWidget *wp_preset_bar_new(WpPresetOwner owner, GString *mnemonics);

/* Once the settings are no longer the chosen preset's. */
void wp_preset_bar_unset(GtkWidget *widget);
