/* The `warpaint` command. */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "console.h"
#include "crew.h"
#include "help.h"
#include "home.h"
#include "record.h"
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

static void print_info(const char *home)
{
    g_autoptr(WpEngine) engine = wp_engine_new(home);
    g_autofree char *text = wp_engine_describe(engine);
    g_print("%s", text);
}

typedef struct {
    guint failed, stopped;
    bool has_warned;
} Tally;

/* After a signal, it names the first file that is not done and any later ones that are. */
static void tell(const WpOutcome *outcome, Tally *tally)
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
    } else if (outcome->result && outcome->result->is_recovery && !tally->has_warned) {
        wp_console_say(_("The CPU took over: %s"), outcome->result->notice);
        tally->has_warned = true;
    }
}

static Status work_through(const WpWorkshop *workshop, WpRecord *record, GError **error)
{
    guint total = workshop->plan->items->len;
    bool shows_bar = !workshop->arguments->is_quiet && isatty(STDERR_FILENO);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(WpCrew) crew = wp_crew_start(workshop, error);
    if (!crew)
        return STATUS_NOT_STARTED;
    Tally tally = {0};
    for (guint done = 0; done < total; done++) {
        if (shows_bar && tally.stopped == 0)
            wp_console_show_bar(done, total, g_timer_elapsed(timer, NULL));
        g_autoptr(WpOutcome) outcome = wp_crew_next(crew);
        tell(outcome, &tally);
        wp_console_hide_bar(); /* the report may go to the same terminal */
        wp_record_add(record, outcome);
    }
    if (tally.failed > 0 && total > 1)
        wp_console_say(_("%u of %u files failed"), tally.failed, total);
    if (tally.stopped > 0 && total > 1)
        wp_console_say(_("%u of %u files were not reached"), tally.stopped, total);
    return wp_record_finish(record, error) && tally.failed == 0 ? STATUS_OK : STATUS_FAILED;
}

static guint count_to_read(const WpPlan *plan)
{
    guint count = 0;
    for (guint i = 0; i < plan->items->len; i++)
        count += wp_plan_item(plan, i)->is_read;
    return count;
}

static Status filter_files(const WpArguments *arguments, const char *home, GError **error)
{
    if (!*arguments->inputs || !*arguments->recipe) {
        wp_picture_refuse(error,
                          _("Name the inputs, then --, then a recipe, as in: warpaint in.png "
                            "-o out.png -- blur sigma=2. --help tells more"));
        return STATUS_NOT_STARTED;
    }
    wp_pictures_start();
    g_autoptr(WpRecipe) recipe = wp_request_recipe(arguments, error);
    g_autoptr(WpPlan) plan = recipe ? wp_plan_new(arguments, recipe, error) : NULL;
    g_autoptr(WpLanes) lanes =
        plan ? wp_lanes_new(home, recipe, arguments->jobs, count_to_read(plan)) : NULL;
    g_autoptr(WpRecord) record =
        lanes && wp_lanes_check_device(lanes, error) ? wp_record_new(recipe, error) : NULL;
    if (!record)
        return STATUS_NOT_STARTED;

    g_autoptr(WpStock) stock = wp_stock_new(arguments->jobs);
    return work_through(&(WpWorkshop){arguments, recipe, plan, lanes, stock}, record, error);
}

static Status run(char **argv, const char *home, GError **error)
{
    g_auto(WpArguments) arguments = {0};
    if (!wp_arguments_parse(&arguments, argv, error))
        return STATUS_NOT_STARTED;
    if (arguments.wants_help)
        print_help(&arguments);
    else if (arguments.wants_version)
        g_print("Warpaint %s\n", WP_VERSION);
    else if (arguments.wants_info)
        print_info(home);
    else
        return filter_files(&arguments, home, error);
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
    g_autofree char *home = wp_home_of_program();
    (void)setlocale(LC_ALL, "");
    (void)setlocale(LC_NUMERIC, "C"); /* CFITSIO reads and writes its cards by the locale */
    wp_home_bind_translations(home);

    g_autoptr(GError) error = NULL;
    Status status = wp_stop_watch_signals(&error) ? run(argv, home, &error) : STATUS_NOT_STARTED;
    if (error)
        wp_console_say("%s", error->message);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        wp_console_say(_("The standard output cannot be written: %s"), g_strerror(errno));
        status = MAX(status, STATUS_FAILED);
    }
    return (int)status;
}
