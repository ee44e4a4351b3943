#include "help.h"

#include "arguments.h"
#include "core/recipe/job.h"

enum { COLUMNS = 80, INDENT = 2, MEANING_INDENT = 6 };

static void append_wrapped(GString *page, int indent, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = 0;
    for (char **word = words; *word; word++) {
        glong length = g_utf8_strlen(*word, -1);
        if (column > 0 && column + 1 + length >= COLUMNS) {
            g_string_append_c(page, '\n');
            column = 0;
        }
        int gap = column > 0 ? 1 : indent;
        g_string_append_printf(page, "%*s%s", gap, "", *word);
        column += gap + length;
    }
    g_string_append_c(page, '\n');
}

static void append_heading(GString *page, const char *text)
{
    g_string_append_printf(page, "%s%s\n", page->len > 0 ? "\n" : "", text);
}

static void append_paragraph(GString *page, const char *text)
{
    append_wrapped(page, INDENT, text);
}

static void append_entry(GString *page, const char *term, const char *meaning)
{
    append_wrapped(page, INDENT, term);
    append_wrapped(page, MEANING_INDENT, meaning);
}

const WpLayout wp_terminal_layout = {append_heading, append_paragraph, append_entry};

static void append_param(GString *page, const WpLayout *layout, const WpParam *param)
{
    g_autofree char *meaning = wp_param_explain(param);
    layout->entry(page, param->name, meaning);
}

static void append_flags(GString *page, const WpLayout *layout)
{
    layout->heading(page, _("Options"));
    for (const GOptionEntry *flag = wp_arguments_flags(); flag->long_name; flag++) {
        g_autoptr(GString) term = g_string_new(NULL);
        if (flag->short_name)
            g_string_append_printf(term, "-%c, ", flag->short_name);
        g_string_append_printf(term, "--%s", flag->long_name);
        if (flag->arg_description)
            g_string_append_printf(term, " %s", flag->arg_description);
        layout->entry(page, term->str, _(flag->description));
    }
}

/* The others are about layers. */
static void append_job_options(GString *page, const WpLayout *layout)
{
    layout->heading(page, _("Options of the whole recipe"));
    append_param(page, layout, &wp_job_params[WP_JOB_DEVICE]);
    append_param(page, layout, &wp_job_params[WP_JOB_MEMORY]);
    append_param(page, layout, &wp_job_params[WP_JOB_THREADS]);
    layout->entry(page, "target",
                  _("replace, the default, draws over the input; layer saves only what was drawn, "
                    "and selection a mask"));
    layout->entry(page, "convert",
                  _("yes turns a grey input into RGB, so that overlays keep their colour"));
}

void wp_help_append_command(GString *page, const WpLayout *layout)
{
    layout->heading(page, _("Usage"));
    layout->entry(page, "warpaint INPUT... [-o OUTPUT] [--report FILE] [OPTION...] -- RECIPE",
                  _("Filters PNG, JPEG, TIFF, WebP and FITS files, or folders of them. A recipe is "
                    "one or more steps, each followed by its options as key=value."));
    append_flags(page, layout);
    layout->heading(page, _("Steps"));
    for (const WpOp *const *op = wp_ops; *op; op++)
        layout->entry(page, (*op)->name, _((*op)->help));
    append_job_options(page, layout);
    layout->heading(page, _("Presets"));
    for (const WpStockPreset *preset = wp_stock_presets; preset->name; preset++) {
        g_autofree char *meaning = g_strdup_printf("%s (%s)", _(preset->help), preset->recipe);
        layout->entry(page, preset->name, meaning);
    }

    layout->heading(page, _("Examples"));
    layout->entry(page, "warpaint photo.jpg -o soft.jpg -- blur sigma=8", _("Blur one picture"));
    layout->entry(page, "warpaint scans/ -o edges/ --format png -- blur sigma=1 sobel gain=2",
                  _("Run two steps on a whole folder"));
    layout->entry(page, "warpaint night/*.fits --report stars.csv -- stars fwhm=2.5",
                  _("List the stars of many frames"));
    layout->entry(page, "warpaint --help hough", _("Show the options of a step"));

    layout->heading(page, _("Exit status"));
    layout->paragraph(page,
                      _("0 if all went well, 1 if a file failed, and 2 if nothing could start."));
}

void wp_help_append_step(GString *page, const WpLayout *layout, const WpOp *op)
{
    layout->heading(page, op->name);
    g_autofree char *sentence = g_strconcat(_(op->help), ".", NULL);
    layout->paragraph(page, sentence);
    for (const WpParam *param = op->params; param->name; param++)
        append_param(page, layout, param);
}
