/* Prints warpaint(1), or with the argument `tables` the manual's tables of options. */
#include <stdio.h>

#include "core/recipe/job.h"
#include "core/recipe/stock-presets.h"
#include "help.h"

static void append_line(GString *page, const char *request, const char *text)
{
    g_string_append_printf(page, "%s\\&", request);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        if (letter == '-')
            g_string_append(page, "\\-");
        else if (letter > '~' || strchr("\\\"'", (int)letter))
            g_string_append_printf(page, "\\[u%04X]", letter);
        else
            g_string_append_c(page, (char)letter);
    }
    g_string_append_c(page, '\n');
}

static void append_heading(GString *page, const char *text)
{
    g_autofree char *capitals = g_ascii_strup(text, -1);
    append_line(page, wp_op_find(text) ? ".SS " : ".SH ", wp_op_find(text) ? text : capitals);
}

static void append_paragraph(GString *page, const char *text)
{
    append_line(page, ".PP\n", text);
}

static void append_entry(GString *page, const char *term, const char *meaning)
{
    append_line(page, ".TP\n.B ", term);
    append_line(page, "", meaning);
}

static void append_man_page(GString *page)
{
    const WpLayout roff = {append_heading, append_paragraph, append_entry};
    g_string_append(page, ".TH WARPAINT 1 \"\" \"Warpaint " WP_VERSION "\"\n.ad l\n.nh\n.SH NAME\n"
                          "warpaint \\- blur, sharpen, denoise and measure images on the GPU\n");
    wp_help_append_command(page, &roff);
    append_heading(page, "Options of the steps");
    for (const WpOp *const *op = wp_ops; *op; op++)
        wp_help_append_step(page, &roff, *op);
    append_heading(page, "See also");
    append_paragraph(page, "The manual in share/doc/warpaint, whose docs/command-line.md covers "
                           "file formats, reports and clusters.");
}

static void append_table(GString *page, const char *name, const WpParam *params)
{
    g_string_append_printf(page, "%s\n| Option | Meaning | Values | Default |\n|---|---|---|---|\n",
                           name);
    for (const WpParam *param = params; param->name; param++) {
        g_autofree char *values = wp_param_describe_values(param);
        g_string_append_printf(page, "| `%s` | %s | %s |", param->name, param->help, values);
        if (param->follows)
            g_string_append_printf(page, " as `%s`", param->follows);
        else if (param->fallback)
            g_string_append_printf(page, " `%s`", param->fallback);
        g_string_append(page, " |\n");
    }
    g_string_append_c(page, '\n');
}

static void append_presets(GString *page)
{
    g_string_append(page, "presets\n| Preset | What it does | Recipe |\n|---|---|---|\n");
    for (const WpStockPreset *preset = wp_stock_presets; preset->name; preset++)
        g_string_append_printf(page, "| %s | %s | `%s` |\n", preset->name, preset->help,
                               preset->recipe);
}

int main(int argc, char **argv)
{
    g_autoptr(GString) page = g_string_new(NULL);
    if (argc == 2 && g_str_equal(argv[1], "tables")) {
        append_table(page, "job", wp_job_params);
        append_presets(page);
        for (const WpOp *const *op = wp_ops; *op; op++)
            append_table(page, (*op)->name, (*op)->params);
    } else {
        append_man_page(page);
    }
    return fputs(page->str, stdout) < 0;
}
