#include "panel.h"

#include "ui/widgets/findings.h"
#include "ui/widgets/form.h"

/* So many of a step's options fit a small screen: alone, and with those of the job. */
enum { FEW_OPTIONS = 10, VERY_FEW_OPTIONS = 6 };

typedef struct {
    WpPanelPlan plan;
    WpFormContext context;
    GtkWidget *featured, *rest, *featured_job, *job, *findings;
} Panel;

static Panel *panel_of(GtkWidget *widget)
{
    return wp_widget_state(widget);
}

static void free_panel(void *data)
{
    Panel *panel = data;
    g_string_free(panel->context.mnemonics, TRUE);
    g_object_unref(panel->context.labels);
    g_object_unref(panel->context.tails);
    g_free(panel);
}

static void on_change(void *panel)
{
    wp_notify(((Panel *)panel)->plan.changed);
}

static bool offers(const WpParam *param, int choice, void *data)
{
    const WpPanelPlan *plan = &((Panel *)data)->plan;
    const WpOp *op = wp_recipe_step(plan->recipe, plan->step)->op;
    if (param != &wp_job_params[WP_JOB_TARGET] || !plan->is_whole)
        return true;
    return choice == WP_TARGET_SELECTION ? op->selects
           : choice == WP_TARGET_PATH    ? op->traces
                                         : choice != WP_TARGET_NONE;
}

static GtkWidget *add_expander(Panel *panel, GtkWidget *box, const char *title, const char *key,
                               bool starts_open)
{
    g_autofree char *marked = wp_with_mnemonic(title, panel->context.mnemonics);
    GtkWidget *expander = wp_pack(box, gtk_expander_new_with_mnemonic(marked));
    wp_remember_switch(expander, "expanded", panel->plan.state, key, starts_open);
    return expander;
}

/* Lists of names that end with NULL. */
typedef struct {
    GPtrArray *shown, *folded;
} Rows;

static void rows_clear(Rows *rows)
{
    g_ptr_array_unref(rows->shown);
    g_ptr_array_unref(rows->folded);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static const char *const *names_in(const GPtrArray *list)
{
    return (const char *const *)list->pdata;
}

static bool lists(const char *const *names, const char *name)
{
    return names && g_strv_contains(names, name);
}

static Rows rows_new(const char *const *shown)
{
    Rows rows = {g_ptr_array_new_null_terminated(1, NULL, TRUE),
                 g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    for (; shown && *shown; shown++)
        g_ptr_array_add(rows.shown, (void *)*shown);
    return rows;
}

static void add_row(Rows rows, const char *name, bool is_shown)
{
    if (!lists(names_in(rows.shown), name))
        g_ptr_array_add(is_shown ? rows.shown : rows.folded, (void *)name);
}

static bool is_changed(const WpOptions *options, const char *name)
{
    int index = wp_params_find(options->params, name);
    const WpParam *param = &options->params[index];
    g_autofree char *text = wp_value_to_text(param, &options->values[index]);
    return options->values[index].given && g_strcmp0(text, param->fallback) != 0;
}

/* A halo is the first thing that a blurred selection shows. The bucket tool sets `ink` itself. */
static Rows sort_step_rows(WpPanelPlan plan, const WpStep *step)
{
    Rows rows = rows_new(step->op->featured);
    for (const WpParam *param = step->op->params; param->name; param++) {
        const char *name = param->name;
        if (!plan.bucket || !lists(wp_bucket_click_options, name))
            add_row(
                rows, name,
                (is_changed(&step->options, name) && !(plan.bucket && g_str_equal(name, "ink"))) ||
                    (g_str_equal(name, "inside") && !gimp_selection_is_empty(plan.image)));
    }
    return rows;
}

/* Some are only for scripts, until one has set them. The bucket tool sets or shows some itself. */
static Rows sort_job_rows(WpPanelPlan plan)
{
    static const char *const usual[] = {"source", "target",      "name",   "into",
                                        "place",  "hide-source", "device", NULL};
    static const char *const of_bucket[] = {"source", "from", "into", NULL};
    bool is_indexed = gimp_image_get_base_type(plan.image) == GIMP_INDEXED;
    Rows rows = rows_new(is_indexed ? (const char *const[]){"convert", NULL} : NULL);
    for (const WpParam *param = wp_job_params; param->name; param++) {
        bool is_own =
            plan.bucket && (lists(of_bucket, param->name) || param == &wp_job_params[WP_JOB_PLACE]);
        if (!is_own && is_changed(&plan.recipe->job, param->name))
            add_row(rows, param->name, true);
    }
    for (const char *const *name = usual; *name; name++)
        if (!plan.bucket || !lists(of_bucket, *name))
            add_row(rows, *name, false);
    return rows;
}

GtkWidget *wp_panel_new(WpPanelPlan plan)
{
    Panel *panel = g_new0(Panel, 1);
    WpFormContext *context = &panel->context;
    panel->plan = plan;
    *context = (WpFormContext){plan.image,
                               plan.layers,
                               g_string_new(plan.mnemonics),
                               gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                               gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                               {on_change, panel},
                               offers};
    GtkWidget *box = wp_vbox_new(WP_MARGIN);
    wp_widget_own(box, panel, free_panel);

    WpStep *step = wp_recipe_step(plan.recipe, plan.step);
    g_auto(Rows) own = sort_step_rows(plan, step), job = sort_job_rows(plan);
    if (plan.bucket)
        wp_pack(box, wp_bucket_layers_new(plan.bucket, plan.recipe, context));
    GtkWidget *shown = wp_pack(box, wp_vbox_new(job.shown->len ? WP_GAP : 0));
    panel->featured = wp_pack(shown, wp_form_new(context, &step->options, names_in(own.shown)));
    panel->featured_job =
        wp_pack(shown, wp_form_new(context, &plan.recipe->job, names_in(job.shown)));
    if (plan.bucket)
        wp_pack(box, wp_bucket_controls_new(plan.bucket, context));
    if (step->op->list || step->op->numbers[0])
        panel->findings = wp_pack(box, wp_findings_new(step->op, context->mnemonics));

    /* The expanders choose their mnemonics before what they hide. */
    guint count = plan.is_whole ? own.shown->len + own.folded->len : G_MAXUINT;
    GtkWidget *more =
        add_expander(panel, box, _("More options"), "more-options", count <= FEW_OPTIONS);
    GtkWidget *whole_job =
        add_expander(panel, box, _("Source and result"), "source-and-result",
                     count <= VERY_FEW_OPTIONS && wp_params_find(step->op->params, "kernel") < 0 &&
                         !panel->findings);
    panel->rest = wp_form_new(context, &step->options, names_in(own.folded));
    wp_add_expanded(more, panel->rest, WP_GAP);
    panel->job = wp_form_new(context, &plan.recipe->job, names_in(job.folded));
    wp_add_expanded(whole_job, panel->job, WP_GAP);
    gtk_widget_show_all(box);
    gtk_widget_set_visible(more, own.folded->len > 0);
    gtk_widget_set_no_show_all(more, TRUE);
    return box;
}

void wp_panel_focus(GtkWidget *widget)
{
    wp_form_focus(panel_of(widget)->featured);
}

void wp_panel_refresh(GtkWidget *widget)
{
    wp_form_refresh(panel_of(widget)->featured, NULL);
    wp_form_refresh(panel_of(widget)->rest, NULL);
}

void wp_panel_show_all(GtkWidget *widget)
{
    wp_form_show_all(panel_of(widget)->featured);
    wp_form_show_all(panel_of(widget)->rest);
    wp_form_show_all(panel_of(widget)->featured_job);
    wp_form_show_all(panel_of(widget)->job);
}

void wp_panel_show_step(GtkWidget *widget, const WpResult *result, guint index, const char *source)
{
    Panel *panel = panel_of(widget);
    const WpStep *step = result ? wp_recipe_step(result->recipe, index) : NULL;
    /* The bucket's last click has settings of its own. */
    if (step && !panel->plan.bucket) {
        wp_form_refresh(panel->featured, &step->options);
        wp_form_refresh(panel->rest, &step->options);
    }
    if (panel->findings)
        wp_findings_show(panel->findings, result ? &result->findings[index] : NULL, source);
}
