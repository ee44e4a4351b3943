#include "arguments.h"

#include "core/base/processors.h"
#include "core/files/overwrite-guard.h"
#include "core/report/report.h"

/* Three threads overlap reading, computing and writing even on one core. */
enum { FEWEST_JOBS = 3, MOST_USUAL_JOBS = 16, MAX_QUALITY = 100 };

/* GLib's table holds addresses. */
static WpArguments parsed;

static gboolean parse_number(const char *flag, const char *text, int most, int *number,
                             GError **error)
{
    gint64 value = 0;
    if (g_ascii_string_to_signed(text, 10, 1, most, &value, NULL))
        *number = (int)value;
    else
        wp_refuse(error, _("%s %s: give a whole number from 1 to %d"), flag, text, most);
    return value > 0;
}

static gboolean parse_jobs(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                           GError **error)
{
    return parse_number(flag, text, WP_MAX_JOBS, &parsed.jobs, error);
}

static gboolean parse_page(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                           GError **error)
{
    parsed.takes_all_pages = g_str_equal(text, "all");
    parsed.file.page = 0;
    if (parsed.takes_all_pages || parse_number(flag, text, G_MAXUINT16, &parsed.file.page, NULL))
        return TRUE;
    wp_refuse(error, _("%s %s: give a whole number from 1 to %d, or all"), flag, text, G_MAXUINT16);
    return FALSE;
}

static gboolean parse_quality(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                              GError **error)
{
    return parse_number(flag, text, MAX_QUALITY, &parsed.file.quality, error);
}

static gboolean parse_precision(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                                GError **error)
{
    static const char *const words[] = {[WP_U8] = "8", [WP_U16] = "16", [WP_FLOAT] = "float"};
    parsed.file.is_bilevel = g_str_equal(text, "1");
    for (parsed.file.precision = WP_U8; parsed.file.precision <= WP_FLOAT; parsed.file.precision++)
        if (parsed.file.is_bilevel || g_strcmp0(text, words[parsed.file.precision]) == 0)
            return TRUE;
    wp_refuse(error, _("%s %s: give 1, 8, 16 or float"), flag, text);
    return FALSE;
}

static gboolean parse_format(const char *flag, const char *text, G_GNUC_UNUSED void *data,
                             GError **error)
{
    parsed.format = wp_file_format_of_suffix(text);
    if (!parsed.format)
        wp_refuse(error, _("%s %s: give png, jpg, tif, webp or fits"), flag, text);
    return parsed.format != NULL;
}

static gboolean parse_preset(G_GNUC_UNUSED const char *flag, const char *text,
                             G_GNUC_UNUSED void *data, GError **error)
{
    if (parsed.preset)
        return wp_refuse(error, _("--preset is given twice; name further steps after --"));
    parsed.preset = wp_stock_preset_find(text, error);
    return parsed.preset != NULL;
}

static const GOptionEntry flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &parsed.output,
     N_("The result's file, a folder for the results, or - to print one in --format. Without it, "
        "only the report is made"),
     "PATH"},
    {"preset", 0, 0, G_OPTION_ARG_CALLBACK, parse_preset,
     N_("Start from a preset. Options after -- change it, and steps there follow it"), "NAME"},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &parsed.report,
     N_("Save the report as JSON, or its lines, stars or angles where the name ends in .csv; - "
        "prints it"),
     "FILE"},
    {"regions", 0, 0, G_OPTION_ARG_FILENAME, &parsed.regions,
     N_("Save the stars of one image as regions for DS9"), "FILE"},
    {"skip-existing", 0, 0, G_OPTION_ARG_NONE, &parsed.skips_existing,
     N_("Pass over an input whose result exists"), NULL},
    {"overwrite", 0, 0, G_OPTION_ARG_NONE, &parsed.overwrites,
     N_("Let a result replace its own input, unless something else in that would be lost"), NULL},
    {"format", 0, 0, G_OPTION_ARG_CALLBACK, parse_format,
     N_("The format of the results in a folder or a pipe; by default each input's own"),
     "png|jpg|tif|webp|fits"},
    {"precision", 0, 0, G_OPTION_ARG_CALLBACK, parse_precision,
     N_("The precision of the results; by default each input's own, as far as the format holds it"),
     "1|8|16|float"},
    {"quality", 0, 0, G_OPTION_ARG_CALLBACK, parse_quality,
     N_("From 1 to 100. By default JPEG has 92, and WebP is lossless"), "N"},
    {"page", 0, 0, G_OPTION_ARG_CALLBACK, parse_page,
     N_("The image to take from a multi-page file, counting from 1, or all of a TIFF or FITS file"),
     "N|all"},
    {"linear", 0, 0, G_OPTION_ARG_NONE, &parsed.file.is_linear,
     N_("The files hold linear values, whatever their profile; without one, FITS and float files "
        "always do"),
     NULL},
    {"lenient", 0, 0, G_OPTION_ARG_NONE, &parsed.file.is_lenient,
     N_("Use what can be decoded of a damaged PNG, JPEG, TIFF or FITS file"), NULL},
    {"jobs", 'j', 0, G_OPTION_ARG_CALLBACK, parse_jobs,
     N_("How many files to work on at once; by default one a core, from 3 to 16"), "N"},
    {"quiet", 'q', 0, G_OPTION_ARG_NONE, &parsed.is_quiet, N_("Show no progress bar"), NULL},
    {"info", 0, 0, G_OPTION_ARG_NONE, &parsed.wants_info,
     N_("List the devices, and say why the GPU is not in use where it is not"), NULL},
    {"version", 0, 0, G_OPTION_ARG_NONE, &parsed.wants_version, N_("Print the version"), NULL},
    {"help", 'h', 0, G_OPTION_ARG_NONE, &parsed.wants_help,
     N_("Print this help, or that of the steps named with it"), NULL},
    {0},
};

const GOptionEntry *wp_arguments_flags(void)
{
    return flags;
}

/* A name that gives a format is a file's, even if the shell has opened that too. */
bool wp_names_standard_output(const char *path)
{
    return path && !wp_file_format_of_name(path) && !wp_report_is_csv(path) &&
           (g_str_equal(path, WP_STANDARD_OUTPUT) || wp_is_same_file(path, "/dev/stdout"));
}

static bool parse_flags(GStrv *words, GError **error)
{
    const GOptionEntry inputs[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parsed.inputs, NULL, NULL}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, flags, NULL);
    g_option_context_add_main_entries(context, inputs, NULL);
    return g_option_context_parse_strv(context, words, error);
}

bool wp_arguments_parse(WpArguments *arguments, char **argv, GError **error)
{
    g_autoptr(GStrvBuilder) before = g_strv_builder_new(), after = g_strv_builder_new();
    GStrvBuilder *side = before;
    for (char **word = argv; *word; word++) {
        if (side == before && g_str_equal(*word, "--"))
            side = after;
        else
            g_strv_builder_add(g_str_equal(*word, "--help") ? before : side, *word);
    }
    parsed = (WpArguments){.recipe = g_strv_builder_end(after),
                           .file.precision = WP_KEEP_PRECISION,
                           .jobs = CLAMP(wp_usable_processors(), FEWEST_JOBS, MOST_USUAL_JOBS)};
    g_auto(GStrv) words = g_strv_builder_end(before);
    bool is_parsed = parse_flags(&words, error);
    if (!parsed.inputs)
        parsed.inputs = g_new0(char *, 1);
    if (wp_names_standard_output(parsed.output)) {
        g_free(parsed.output);
        parsed.output = g_strdup(WP_STANDARD_OUTPUT);
    }
    *arguments = parsed;
    return is_parsed;
}

void wp_arguments_clear(WpArguments *arguments)
{
    g_strfreev(arguments->inputs);
    g_strfreev(arguments->recipe);
    g_free(arguments->output);
    g_free(arguments->report);
    g_free(arguments->regions);
}
