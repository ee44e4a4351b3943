/* The `warpaint` command. */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/batch/file-pool.h"
#include "cli/batch/report-stream.h"
#include "cli/batch/star-list.h"
#include "console.h"
#include "core/base/install-dir.h"
#include "help.h"
#include "stop.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_NOT_STARTED } Status;

static void print_help(const WpArguments *arguments)
{
    g_autoptr(GString) page = g_string_new(NULL);
    for (const WpOp *const *op = wp_ops; *op; op++)
        if (g_strv_contains((const char *const *)arguments->inputs, (*op)->name) ||
            g_strv_contains((const char *const *)arguments->recipe, (*op)->name))
            wp_help_append_step(page, &wp_terminal_layout, *op);
    if (page->len == 0)
        wp_help_append_command(page, &wp_terminal_layout);
    g_print("%s", page->str);
}

static void print_info(const char *install_dir)
{
    g_autoptr(WpDevices) devices = wp_devices_new(install_dir);
    g_autofree char *text = wp_devices_describe(devices);
    g_print("%s", text);
}

typedef struct {
    guint failed, stopped;
    bool has_warned;
} Tally;

/* That a list is cut matters only to those who get it. */
static void warn(const WpBatchContext *context, const WpOutcome *outcome, guint index, Tally *tally)
{
    const WpPage *page = wp_outcome_page(outcome, index);
    const WpResult *result = page->result;
    g_autofree char *place =
        outcome->pages->len > 1 ? g_strdup_printf(_("Page %u: "), index + 1) : g_strdup("");
    for (guint i = 0; i < result->recipe->steps->len; i++) {
        const WpFindings *found = &result->findings[i];
        if (found->warning &&
            (!found->is_cut || wp_request_wants_findings(context->arguments, context->recipe)))
            wp_console_say("%s: %s%s", outcome->item->input, place, found->warning);
    }
    if (page->warning)
        wp_console_say("%s: %s%s", outcome->item->input, place, page->warning);
    if (result->is_recovery && !tally->has_warned)
        wp_console_say(_("The CPU took over: %s"), result->notice);
    tally->has_warned |= result->is_recovery;
}

/* After a signal, it names the first file that is not done and any later ones that are. */
static void tell(const WpBatchContext *context, const WpOutcome *outcome, Tally *tally)
{
    const WpItem *item = outcome->item;
    if (g_error_matches(outcome->fault, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        if (tally->stopped++ == 0)
            wp_console_say(_("Stopped before %s"), item->input);
    } else if (outcome->fault) {
        wp_console_say("%s: %s", item->input, outcome->fault->message);
        tally->failed++;
    } else if (tally->stopped > 0 && item->is_published) {
        wp_console_say(_("Done all the same: %s"), item->input);
    }
    for (guint i = 0; i < outcome->pages->len; i++)
        warn(context, outcome, i, tally);
}

static void show_bar_until_next(const WpBatchContext *context, WpFilePool *pool, guint done,
                                GTimer *timer)
{
    enum { TICK_MICROSECONDS = 200000 };
    do {
        WpBar bar = {done, context->list->items->len,
                     MAX(done, wp_device_pool_progress(context->device_pool))};
        wp_console_show_bar(bar, g_timer_elapsed(timer, NULL));
    } while (!wp_file_pool_await(pool, TICK_MICROSECONDS));
}

static Status work_through(const WpBatchContext *context, WpReportStream *report, GError **error)
{
    guint total = context->list->items->len;
    bool shows_bar = !context->arguments->is_quiet && isatty(STDERR_FILENO);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(WpFilePool) pool = wp_file_pool_start(context, error);
    if (!pool)
        return STATUS_NOT_STARTED;
    Tally tally = {0};
    for (guint done = 0; done < total; done++) {
        if (shows_bar && tally.stopped == 0)
            show_bar_until_next(context, pool, done, timer);
        g_autoptr(WpOutcome) outcome = wp_file_pool_next(pool);
        if (context->arguments->regions && outcome->pages->len > 0)
            wp_star_list_save_regions(wp_outcome_page(outcome, 0)->result,
                                      wp_outcome_page(outcome, 0)->height,
                                      context->arguments->regions, &outcome->fault);
        tell(context, outcome, &tally);
        wp_console_hide_bar(); /* the report may go to the same terminal */
        wp_report_stream_add(report, outcome);
    }
    if (tally.failed > 0 && total > 1)
        wp_console_say(g_dngettext(GETTEXT_PACKAGE, "%u of %u files failed",
                                   "%u of %u files failed", tally.failed),
                       tally.failed, total);
    if (tally.stopped > 0 && total > 1)
        wp_console_say(g_dngettext(GETTEXT_PACKAGE, "%u of %u files was not reached",
                                   "%u of %u files were not reached", tally.stopped),
                       tally.stopped, total);
    return wp_report_stream_finish(report, error) && tally.failed == 0 ? STATUS_OK : STATUS_FAILED;
}

static guint count_to_read(const WpFileList *list)
{
    guint count = 0;
    for (guint i = 0; i < list->items->len; i++)
        count += wp_file_list_item(list, i)->is_read;
    return count;
}

static Status filter_files(WpArguments *arguments, const char *install_dir, GError **error)
{
    if (!*arguments->inputs || (!*arguments->recipe && !arguments->preset)) {
        wp_refuse(error, _("Name the inputs, then --, then a recipe, as in: warpaint in.png "
                           "-o out.png -- blur sigma=2. --help tells more"));
        return STATUS_NOT_STARTED;
    }
    wp_image_files_start();
    g_autoptr(WpRecipe) recipe = wp_request_recipe(arguments, error);
    if (recipe && !recipe->job.values[WP_JOB_THREADS].is_auto)
        arguments->jobs = MIN(arguments->jobs, wp_options_int(&recipe->job, WP_JOB_THREADS));
    g_autoptr(WpFileList) list = recipe ? wp_file_list_new(arguments, recipe, error) : NULL;
    g_autoptr(WpDevicePool) device_pool =
        list ? wp_device_pool_new(install_dir, recipe, arguments->jobs, count_to_read(list)) : NULL;
    if (!device_pool || !wp_device_pool_check_device(device_pool, error))
        return STATUS_NOT_STARTED;

    g_autoptr(WpBufferPool) buffers = wp_buffer_pool_new(arguments->jobs);
    WpBatchContext context = {arguments, recipe, list, device_pool, buffers};
    g_auto(WpReportStream) report = {0};
    return wp_report_stream_open(&report, &context, error) ? work_through(&context, &report, error)
                                                           : STATUS_NOT_STARTED;
}

static Status run(char **argv, const char *install_dir, GError **error)
{
    g_auto(WpArguments) arguments = {0};
    if (!wp_arguments_parse(&arguments, argv, error))
        return STATUS_NOT_STARTED;
    if (arguments.wants_help)
        print_help(&arguments);
    else if (arguments.wants_version)
        g_print("Warpaint %s\n", WP_VERSION);
    else if (arguments.wants_info)
        print_info(install_dir);
    else
        return filter_files(&arguments, install_dir, error);
    return STATUS_OK;
}

/* A file that got one of their numbers would get the messages too. Writing to these fails. */
static void plug_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    plug_closed_streams();
    g_autofree char *install_dir = wp_install_dir();
    (void)setlocale(LC_ALL, "");
    (void)setlocale(LC_NUMERIC, "C"); /* CFITSIO reads and writes its cards by the locale */
    wp_bind_translations(install_dir);

    g_autoptr(GError) error = NULL;
    Status status =
        wp_stop_watch_signals(&error) ? run(argv, install_dir, &error) : STATUS_NOT_STARTED;
    if (error)
        wp_console_say("%s", error->message);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        wp_console_say(_("The standard output cannot be written: %s"), g_strerror(errno));
        status = MAX(status, STATUS_FAILED);
    }
    return (int)status;
}
