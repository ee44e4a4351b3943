/* The line that says what ran the preview, or why nothing did. */
#pragma once

#include "ui/model/renderer.h"
#include "widgets.h"

GtkWidget *wp_status_new(const WpRenderer *renderer);

/* The renderer's progress shows unless it is soon done. */
void wp_status_show_busy(GtkWidget *widget);
void wp_status_show_done(GtkWidget *widget);

void wp_status_show_result(GtkWidget *widget, const WpResult *result, double milliseconds);
void wp_status_show_text(GtkWidget *widget, const char *text, bool is_problem);
