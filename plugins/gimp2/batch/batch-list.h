/* The Batch dialog's files, with what became of each, and the buttons that add and remove them. */
#pragma once

#include "ui/widgets/widgets.h"

GtkWidget *wp_batch_list_new(GString *mnemonics);

/* Returns their paths, and keeps the list from changing until wp_batch_list_finish(). */
GPtrArray *wp_batch_list_start(GtkWidget *widget);

/* `cause` is NULL unless the file failed, and `output` where nothing was saved. */
void wp_batch_list_show(GtkWidget *widget, guint index, const char *output, const char *cause);

/* Brings the files that failed to the top. */
void wp_batch_list_finish(GtkWidget *widget);
