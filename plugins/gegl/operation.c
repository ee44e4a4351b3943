#include "operation.h"

#include <gegl-plugin.h>

#include "documents.h"
#include "plugins/common/labels.h"
#include "properties.h"
#include "render.h"
#include "settings.h"

typedef struct {
    GeglOperationFilter parent;
    WpGeglSettings settings;
    WpRecipe *recipe; /* prepared once for all regions; or NULL */
    const char *omission;
    char *error, *report; /* of the last run; either may be NULL */
    bool has_run, is_announcing, is_merging;
} Operation;

typedef struct {
    GeglOperationFilterClass parent;
    const WpOp *op;
} OperationClass;

static void set_property(GObject *object, G_GNUC_UNUSED guint id, const GValue *value,
                         GParamSpec *spec)
{
    Operation *self = (Operation *)object;
    if (g_str_equal(spec->name, WP_GEGL_ERROR)) {
        g_free(self->error);
        self->error = g_value_dup_string(value);
    } else if (!g_str_equal(spec->name, WP_GEGL_REPORT)) {
        wp_gegl_settings_set(&self->settings, spec, value);
        g_clear_pointer(&self->recipe, wp_recipe_free);
    }
}

/* What a run said is no setting, so a document gets none of it. Its dialog still gets the error. */
static void get_property(GObject *object, G_GNUC_UNUSED guint id, GValue *value, GParamSpec *spec)
{
    const Operation *self = (Operation *)object;
    bool tells = !wp_gegl_is_in_documents() || self->is_announcing;
    if (g_str_equal(spec->name, WP_GEGL_ERROR))
        g_value_set_string(value, self->error && tells ? self->error : "");
    else if (g_str_equal(spec->name, WP_GEGL_REPORT))
        g_value_set_string(value, self->report && tells ? self->report : "");
    else
        wp_gegl_settings_get(&self->settings, spec, value);
}

/* On the node, since news from the operation would make GEGL drop the result. */
static gboolean announce_error(void *data)
{
    g_autoptr(GeglNode) node = g_weak_ref_get(data);
    GeglOperation *operation = node ? gegl_node_get_gegl_operation(node) : NULL;
    if (operation && G_OBJECT_GET_CLASS(operation)->get_property == get_property) {
        ((Operation *)operation)->is_announcing = true;
        g_object_notify_by_pspec(G_OBJECT(node), gegl_node_find_property(node, WP_GEGL_ERROR));
        ((Operation *)operation)->is_announcing = false;
    }
    g_weak_ref_clear(data);
    return G_SOURCE_REMOVE;
}

/* A dialog hears of it later, as it would else render again in the middle of this run. GIMP shows
 * its box for the error until the first news, so the first run always gives some. */
static void note_error(Operation *self, const char *message)
{
    if (self->has_run && g_strcmp0(message, self->error) == 0)
        return;
    self->has_run = true;
    g_free(self->error);
    self->error = g_strdup(message);
    if (*message) /* the gegl command has no other way to tell */
        g_message("%s: %s", gegl_operation_get_name(GEGL_OPERATION(self)), message);
    GWeakRef *node = g_new(GWeakRef, 1);
    g_weak_ref_init(node, GEGL_OPERATION(self)->node);
    g_idle_add_full(G_PRIORITY_DEFAULT, announce_error, node, g_free);
}

static WpRecipe *spell_recipe(GeglOperation *operation, GError **error)
{
    return wp_gegl_settings_to_recipe(&((Operation *)operation)->settings,
                                      G_OBJECT_GET_CLASS(operation), error);
}

static void prepare(GeglOperation *operation)
{
    const Babl *source = gegl_operation_get_source_format(operation, "input");
    const Babl *input = wp_gegl_output_format(NULL, source);
    bool is_merging = ((Operation *)operation)->is_merging =
        wp_gegl_is_being_merged(operation->node, input);
    g_autoptr(WpRecipe) recipe = spell_recipe(operation, NULL);
    WpImage shape = {0};
    g_autofree WpPlan *plan = recipe ? wp_gegl_plan(recipe, source, is_merging, &shape) : NULL;
    gegl_operation_set_format(operation, "input", input);
    gegl_operation_set_format(operation, "output", wp_gegl_output_format(plan, source));
}

static GeglRectangle input_area(GeglOperation *operation)
{
    const GeglRectangle *area = gegl_operation_source_get_bounding_box(operation, "input");
    return area ? *area : (GeglRectangle){0};
}

static bool prepare_recipe(Operation *self, GError **error)
{
    if (self->recipe)
        return true;
    g_autoptr(WpRecipe) recipe = spell_recipe(GEGL_OPERATION(self), error);
    self->omission = recipe ? wp_gegl_drop_report_file(recipe) : NULL;
    if (recipe && wp_gegl_check_kernel_files(recipe, error) &&
        wp_recipe_prepare(recipe, NULL, error))
        self->recipe = g_steal_pointer(&recipe);
    return self->recipe != NULL;
}

/* It borrows `shape`. */
static WpPlan *make_plan(GeglOperation *operation, WpImage *shape, GError **error)
{
    Operation *self = (Operation *)operation;
    GeglRectangle whole = input_area(operation);
    *shape = (WpImage){.width = MAX(whole.width, 1), .height = MAX(whole.height, 1)};
    return prepare_recipe(self, error) && wp_gegl_check(self->recipe, whole, error)
               ? wp_gegl_plan(self->recipe, gegl_operation_get_format(operation, "input"),
                              self->is_merging, shape)
               : NULL;
}

static GeglRectangle get_cached_region(GeglOperation *operation, const GeglRectangle *wanted)
{
    WpImage shape;
    g_autofree WpPlan *plan = make_plan(operation, &shape, NULL);
    return wp_gegl_worth_computing((WpGeglScope){plan, input_area(operation)}, *wanted,
                                   ((Operation *)operation)->is_merging);
}

static GeglRectangle get_surroundings(GeglOperation *operation, G_GNUC_UNUSED const char *pad,
                                      const GeglRectangle *part)
{
    WpImage shape;
    g_autofree WpPlan *plan = make_plan(operation, &shape, NULL);
    return wp_gegl_surroundings((WpGeglScope){plan, input_area(operation)}, *part);
}

/* While GEGL renders a mipmap, the operations before this one fill only that level of `input`. */
static GeglBuffer *at_full_size(GeglOperation *operation, GeglBuffer *input, GeglRectangle area,
                                int level)
{
    GeglNode *producer = gegl_operation_get_source_node(operation, "input");
    if (level == 0 || !producer || gegl_rectangle_is_infinite_plane(&area))
        return g_object_ref(input);
    GeglBuffer *full = gegl_buffer_new(&area, gegl_buffer_get_format(input));
    gegl_node_blit_buffer(producer, full, &area, 0, GEGL_ABYSS_NONE);
    return full;
}

/* GIMP's OK writes whatever comes out into the layer, so after an error that is the input. */
static gboolean process(GeglOperation *operation, GeglBuffer *input, GeglBuffer *output,
                        const GeglRectangle *asked, int level)
{
    Operation *self = (Operation *)operation;
    GeglRectangle wanted = wp_gegl_still_missing(output, *asked);
    if (gegl_rectangle_is_empty(&wanted))
        return TRUE;
    g_autoptr(GError) error = NULL;
    WpImage shape;
    g_autofree WpPlan *plan = make_plan(operation, &shape, &error);
    WpGeglScope scope = {plan, input_area(operation)};
    g_autoptr(GeglBuffer) source =
        at_full_size(operation, input, wp_gegl_surroundings(scope, wanted), level);
    g_debug("%s computes %d %d %d %d", gegl_operation_get_name(operation), wanted.x, wanted.y,
            wanted.width, wanted.height); /* for the tests */
    g_free(self->report);
    self->report = plan ? wp_gegl_render(scope, source, output, wanted, &error) : NULL;
    if (error)
        gegl_buffer_copy(source, &wanted, GEGL_ABYSS_NONE, output, &wanted);
    note_error(self, error ? error->message : self->omission ? self->omission : "");
    return TRUE;
}

static void finalize(GObject *object)
{
    Operation *self = (Operation *)object;
    wp_gegl_settings_clear(&self->settings);
    wp_recipe_free(self->recipe);
    g_free(self->error);
    g_free(self->report);
    G_OBJECT_CLASS(g_type_class_peek(GEGL_TYPE_OPERATION_FILTER))->finalize(object);
}

static void init(GTypeInstance *instance, void *class)
{
    ((Operation *)instance)->settings = wp_gegl_settings_new(((OperationClass *)class)->op);
}

static void init_class(void *class, void *data)
{
    const WpOp *op = ((OperationClass *)class)->op = data;
    GObjectClass *object = class;
    object->set_property = set_property;
    object->get_property = get_property;
    object->finalize = finalize;
    wp_gegl_install_properties(object, op);

    GeglOperationClass *operation = class;
    operation->prepare = prepare;
    operation->get_cached_region = get_cached_region;
    operation->get_required_for_output = get_surroundings;
    operation->get_invalidated_by_change = get_surroundings;
    operation->threaded = FALSE;
    ((GeglOperationFilterClass *)class)->process = process;

    g_autofree char *name = g_strconcat("warpaint:", op ? op->name : "run", NULL);
    g_autofree char *title = g_strconcat("Warpaint: ", op ? _(op->label) : _("Recipe"), NULL);
    g_autofree char *menu = wp_group_path(WP_MENU, wp_group_of(op));
    /* No licence is named: GEGL hides an operation whose licence it does not know, as MIT. */
    gegl_operation_class_set_keys(operation, "name", name, "title", title, "description",
                                  op ? _(op->help) : _("Run several Warpaint filters as one"),
                                  "categories", "warpaint", "gimp:menu-path", menu,
                                  "gimp:menu-label", op ? _(op->menu_label) : _("_Recipe…"), NULL);
}

void wp_gegl_register(const WpOp *op)
{
    g_autofree char *name = g_strconcat("WpGegl-", op ? op->name : "run", NULL);
    GTypeInfo info = {.class_size = sizeof(OperationClass),
                      .class_init = init_class,
                      .class_data = op,
                      .instance_size = sizeof(Operation),
                      .instance_init = init};
    if (!g_type_from_name(name)) /* Warpaint may be installed for both the system and the user */
        g_type_register_static(GEGL_TYPE_OPERATION_FILTER, name, &info, 0);
}
