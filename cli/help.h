/* The command's help, from the tables of the flags and the steps. */
#pragma once

#include "core/recipe/op.h"

/* How the terminal's help and the man page differ. */
typedef struct {
    void (*heading)(GString *page, const char *text);
    void (*paragraph)(GString *page, const char *text);
    void (*entry)(GString *page, const char *term, const char *meaning);
} WpLayout;

extern const WpLayout wp_terminal_layout;

void wp_help_append_command(GString *page, const WpLayout *layout);
void wp_help_append_step(GString *page, const WpLayout *layout, const WpOp *op);
