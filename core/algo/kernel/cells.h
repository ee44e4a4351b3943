/* One line of a kernel's text: its cells, and the numbers in them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Changes `line`, and points `cells` into it. Returns the separator: ';', ',' or ' '. Commas that
 * are left in a cell can only be decimal marks. Empty cells at the end are dropped. */
char wp_cells_split(GString *line, GPtrArray *cells);

/* Reads a decimal number or a fraction, with either decimal mark. NaN and infinity count too, so
 * that a row of them is refused rather than taken for a title. */
bool wp_cell_read(const char *cell, double *number);
