/* Windows that show a text. */
#pragma once

#include "ui/widgets/widgets.h"

/* Every option of an operation, or of all of them for NULL. */
void wp_help_show(GtkWidget *parent, const WpOp *op);

/* Returns when the user has closed it. */
void wp_info_run(const char *info);
