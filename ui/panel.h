/* The options of one step and of the job: the few that matter and those that differ from their
 * defaults, and then the rest in expanders. */
#pragma once

#include "bucket.h"
#include "core/run/result.h"
#include "ui/widgets/window.h"

typedef struct {
    WpRecipe *recipe; /* which the panel edits */
    guint step;
    bool is_whole;    /* the recipe will never have another step */
    WpBucket *bucket; /* may be NULL */
    WpDocument image;
    const char *const *layers; /* their names */
    const char *mnemonics;     /* that are taken */
    WpWindowState *state;
    WpNotify changed;
} WpPanelPlan;

GtkWidget *wp_panel_new(WpPanelPlan plan);
void wp_panel_focus(GtkWidget *widget);

/* After an edit. */
void wp_panel_refresh(GtkWidget *widget);

/* After the options were changed from elsewhere. */
void wp_panel_show_all(GtkWidget *widget);

/* `result` may be NULL. */
void wp_panel_show_step(GtkWidget *widget, const WpResult *result, guint index, const char *source);
