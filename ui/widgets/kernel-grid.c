#include "kernel-grid.h"

enum { MAX_SIDE = 7, USUAL_SIDE = 3, CELL_CHARACTERS = 4 };

typedef struct {
    GtkSpinButton *columns, *rows;
    GtkEntry *cells[MAX_SIDE][MAX_SIDE];
    WpNotify changed;
    bool is_showing;
} Grid;

static void on_edit(Grid *grid)
{
    for (int y = 0; y < MAX_SIDE; y++)
        for (int x = 0; x < MAX_SIDE; x++)
            gtk_widget_set_visible(GTK_WIDGET(grid->cells[y][x]),
                                   x < gtk_spin_button_get_value_as_int(grid->columns) &&
                                       y < gtk_spin_button_get_value_as_int(grid->rows));
    if (!grid->is_showing)
        wp_notify(grid->changed);
}

static GtkSpinButton *add_side(Grid *grid, GtkWidget *box, const char *tip)
{
    GtkWidget *spin = wp_pack(box, gimp_spin_button_new_with_range(1, MAX_SIDE, 1));
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), USUAL_SIDE);
    gtk_widget_set_tooltip_text(spin, tip);
    g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_edit), grid);
    return GTK_SPIN_BUTTON(spin);
}

GtkWidget *wp_kernel_grid_new(WpNotify changed)
{
    Grid *grid = g_new0(Grid, 1);
    grid->changed = changed;
    GtkWidget *box = wp_vbox_new(WP_GAP), *sides = wp_pack(box, wp_hbox_new(WP_GAP));
    wp_widget_own(box, grid, g_free);
    grid->columns = add_side(grid, sides, _("Columns"));
    wp_pack(sides, wp_label_new("×"));
    grid->rows = add_side(grid, sides, _("Rows"));

    GtkWidget *table = wp_pack(box, wp_grid_new());
    for (int y = 0; y < MAX_SIDE; y++) {
        for (int x = 0; x < MAX_SIDE; x++) {
            grid->cells[y][x] =
                g_object_new(GTK_TYPE_ENTRY, "width-chars", CELL_CHARACTERS, "xalign", 0.5, "text",
                             x == 1 && y == 1 ? "1" : "0", "activates-default", TRUE, "no-show-all",
                             TRUE, "visible", x < USUAL_SIDE && y < USUAL_SIDE, NULL);
            wp_grid_attach(table, GTK_WIDGET(grid->cells[y][x]), x, y);
            g_signal_connect_swapped(grid->cells[y][x], "changed", G_CALLBACK(on_edit), grid);
        }
    }
    return box;
}

bool wp_kernel_grid_set(GtkWidget *widget, const WpKernel *kernel)
{
    Grid *grid = wp_widget_state(widget);
    if (MAX(kernel->width, kernel->height) > MAX_SIDE)
        return false;
    grid->is_showing = true;
    gtk_spin_button_set_value(grid->columns, kernel->width);
    gtk_spin_button_set_value(grid->rows, kernel->height);
    for (int y = 0; y < MAX_SIDE; y++) {
        for (int x = 0; x < MAX_SIDE; x++) {
            bool is_used = x < kernel->width && y < kernel->height;
            g_autofree char *text =
                g_strdup_printf("%.9g", is_used ? kernel->weights[y * kernel->width + x] : 0);
            gtk_entry_set_text(grid->cells[y][x], text);
        }
    }
    grid->is_showing = false;
    return true;
}

/* A cell takes the locale's decimal mark or a point. One that is empty or being typed counts as 0;
 * one that is no number goes on in a form that the kernel's reader refuses by its place. */
static void append_cell(GString *text, const char *cell)
{
    char *end = NULL, number[G_ASCII_DTOSTR_BUF_SIZE];
    double weight = g_strtod(cell, &end);
    bool is_number = end[strspn(end, " ")] == '\0' || g_str_equal(cell, "-");
    g_string_append(text,
                    is_number ? g_ascii_formatd(number, sizeof number, "%.15g", weight) : "?");
}

char *wp_kernel_grid_get(GtkWidget *widget)
{
    Grid *grid = wp_widget_state(widget);
    GString *text = g_string_new(NULL);
    for (int y = 0; y < gtk_spin_button_get_value_as_int(grid->rows); y++) {
        for (int x = 0; x < gtk_spin_button_get_value_as_int(grid->columns); x++) {
            g_string_append(text, x ? "," : y ? ";" : "");
            append_cell(text, gtk_entry_get_text(grid->cells[y][x]));
        }
    }
    return g_string_free(text, FALSE);
}
