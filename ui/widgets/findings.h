/* What a step counted and found, with a button that saves its list. */
#pragma once

#include "widgets.h"

GtkWidget *wp_findings_new(const WpOp *op, GString *mnemonics);

/* `found` may be NULL. `source` is its source's name. */
void wp_findings_show(GtkWidget *widget, const WpFindings *found, const char *source);
