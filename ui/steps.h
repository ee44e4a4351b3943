/* The Recipe dialog's list of steps, and the same as text. */
#pragma once

#include "ui/widgets/widgets.h"

/* An edit comes as a whole new recipe, which the receiver takes, and the step to show. With a
 * `recipe` of NULL, only the step changes. */
typedef void WpStepsFunc(WpRecipe *recipe, guint selected, void *data);

GtkWidget *wp_steps_new(WpStepsFunc *edited, void *data, GString *mnemonics);

/* `recipe` is borrowed until the next call. */
void wp_steps_show(GtkWidget *widget, const WpRecipe *recipe, guint selected);

/* Takes what has been typed. Returns false after saying what is wrong with it. */
bool wp_steps_commit(GtkWidget *widget);
