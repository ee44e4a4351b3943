/* What a step counted and found, with a button that saves its list. */
#pragma once

#include "widgets.h"

GtkWidget *wp_findings_new(const WpOp *op, GString *mnemonics);

/* `step` has run, or is NULL. `source` is its source's name. */
void wp_findings_show(GtkWidget *widget, const WpStep *step, const char *source);
