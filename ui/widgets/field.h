/* One row of a form. Each type of parameter has a kind of field. */
#pragma once

#include "form.h"

typedef struct WpField WpField;

typedef struct {
    /* Sets `control` and `focus`, and returns the widget that goes beside the label. */
    GtkWidget *(*build)(WpField *field);
    void (*show)(WpField *field, const WpValue *value);
    char *(*read)(WpField *field); /* as a recipe spells it; NULL for the default */
    void (*illustrate)(WpField *field, const WpValue *loaded); /* may be NULL */
} WpFieldKind;

struct WpField {
    const WpFieldKind *kind;
    WpFormContext *context;
    WpOptions *options;
    int index;
    const WpParam *param;
    void *control;
    WpField *leader; /* the field before it, if its parameter follows that one's */
    GtkWidget *focus, *row, *automatic, *chain;
    GtkWidget *line, *rows, *tail; /* a line has one row or a linked pair, and then their tail */
    GtkWidget *below;              /* what `build` wants under the row; may be NULL */
    bool is_showing;               /* the control's signals are then no edits */
};

/* For a control's signal, swapped. */
void wp_field_edited(WpField *field);

const WpFieldKind *wp_field_kind(const WpParam *param);

extern const WpFieldKind wp_kernel_field;
