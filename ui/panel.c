#include "panel.h"

#include "ui/widgets/findings.h"
#include "ui/widgets/form.h"

typedef struct {
    WpPanelPlan plan;
    WpFormContext context;
    GtkWidget *featured, *rest, *job, *findings;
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

static void on_expanded(GtkExpander *expander, G_GNUC_UNUSED GParamSpec *property,
                        gboolean *expanded)
{
    *expanded = gtk_expander_get_expanded(expander);
}

static GtkWidget *add_expander(Panel *panel, GtkWidget *box, const char *title, gboolean *expanded)
{
    g_autofree char *marked = wp_with_mnemonic(title, panel->context.mnemonics);
    GtkWidget *expander = wp_pack(box, gtk_expander_new_with_mnemonic(marked));
    gtk_expander_set_expanded(GTK_EXPANDER(expander), *expanded);
    g_signal_connect(expander, "notify::expanded", G_CALLBACK(on_expanded), expanded);
    return expander;
}

/* A halo is the first thing that a blurred selection shows. */
static GStrv list_featured(const WpOp *op, WpDocument image)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const char *const *name = op->featured; name && *name; name++)
        g_strv_builder_add(names, *name);
    if (wp_params_find(op->params, "inside") >= 0 && !gimp_selection_is_empty(image))
        g_strv_builder_add(names, "inside");
    return g_strv_builder_end(names);
}

static GStrv list_rest(const WpOp *op, const char *const *featured, bool has_bucket)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const WpParam *param = op->params; param->name; param++)
        if (!g_strv_contains(featured, param->name) &&
            !(has_bucket && g_strv_contains(wp_bucket_click_options, param->name)))
            g_strv_builder_add(names, param->name);
    return g_strv_builder_end(names);
}

GtkWidget *wp_panel_new(WpPanelPlan plan)
{
    static const char *const conversion[] = {"convert", NULL};
    static const char *const job[] = {"source", "target",      "name",   "into",
                                      "place",  "hide-source", "device", NULL};
    static const char *const bucket_job[] = {"target",      "name",   "place",
                                             "hide-source", "device", NULL};
    Panel *panel = g_new0(Panel, 1);
    WpFormContext *context = &panel->context;
    panel->plan = plan;
    *context = (WpFormContext){plan.image,
                               plan.layers,
                               g_string_new(plan.mnemonics),
                               gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL),
                               {on_change, panel},
                               offers};
    GtkWidget *box = wp_vbox_new(WP_MARGIN);
    wp_widget_own(box, panel, free_panel);

    WpStep *step = wp_recipe_step(plan.recipe, plan.step);
    g_auto(GStrv) featured = list_featured(step->op, plan.image);
    if (plan.bucket)
        wp_pack(box, wp_bucket_layers_new(plan.bucket, plan.recipe, context));
    panel->featured =
        wp_pack(box, wp_form_new(context, &step->options, (const char *const *)featured));
    if (gimp_image_get_base_type(plan.image) == GIMP_INDEXED)
        wp_pack(box, wp_form_new(context, &plan.recipe->job, conversion));
    if (plan.bucket)
        wp_pack(box, wp_bucket_controls_new(plan.bucket, context));
    if (step->op->list || step->op->numbers[0])
        panel->findings = wp_pack(box, wp_findings_new(step->op, context->mnemonics));

    /* The expanders choose their mnemonics before what they hide. */
    g_auto(GStrv) rest = list_rest(step->op, (const char *const *)featured, plan.bucket != NULL);
    GtkWidget *more = add_expander(panel, box, _("More options"), &plan.expanded[0]);
    GtkWidget *whole_job = add_expander(panel, box, _("Source and result"), &plan.expanded[1]);
    panel->rest = wp_form_new(context, &step->options, (const char *const *)rest);
    wp_add_expanded(more, panel->rest, WP_GAP);
    panel->job = wp_form_new(context, &plan.recipe->job, plan.bucket ? bucket_job : job);
    wp_add_expanded(whole_job, panel->job, WP_GAP);
    gtk_widget_show_all(box);
    gtk_widget_set_visible(more, *rest != NULL);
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
