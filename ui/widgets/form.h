/* Widgets for the entries of a parameter table. They write to their options as the user edits. */
#pragma once

#include "widgets.h"

/* What the forms of one panel share. It outlives them. */
typedef struct {
    WpDocument image;          /* whose layers can be kernels */
    const char *const *layers; /* their names */
    GString *mnemonics;
    GtkSizeGroup *labels, *tails; /* on either side of the sliders, which so have one length */
    WpNotify changed;
    bool (*offers)(const WpParam *param, int choice,
                   void *data); /* with changed.data; may be NULL */
} WpFormContext;

/* The options that `names` lists, in that order. */
GtkWidget *wp_form_new(WpFormContext *context, WpOptions *options, const char *const *names);

/* After the options were changed from elsewhere. */
void wp_form_show_all(GtkWidget *form);

/* Shows the values that the user has not set. They come from `resolved`, unless it is NULL. */
void wp_form_refresh(GtkWidget *form, const WpOptions *resolved);

void wp_form_focus(GtkWidget *form);
