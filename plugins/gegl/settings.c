#include "settings.h"

#include "blur-shape.h"
#include "documents.h"
#include "plugins/common/values.h"
#include "properties.h"

static void free_value(void *value)
{
    g_value_unset(value);
    g_free(value);
}

WpGeglSettings wp_gegl_settings_new(const WpOp *op)
{
    return (WpGeglSettings){op, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_value)};
}

void wp_gegl_settings_clear(WpGeglSettings *settings)
{
    g_clear_pointer(&settings->values, g_hash_table_unref);
}

void wp_gegl_settings_set(WpGeglSettings *settings, GParamSpec *spec, const GValue *value)
{
    GValue *copy = g_value_init(g_new0(GValue, 1), spec->value_type);
    g_value_copy(value, copy);
    g_hash_table_insert(settings->values, (char *)spec->name, copy);
}

static const GValue *find(const WpGeglSettings *settings, const char *name)
{
    return name ? g_hash_table_lookup(settings->values, name) : NULL;
}

static const WpParam *find_param(const WpOp *op, const char *name)
{
    int index = op ? wp_params_find(op->params, name) : -1;
    return index < 0 ? NULL : &op->params[index];
}

/* A script in GIMP 3 reads all properties, changes some, and sends them all back. So there, what
 * has not been set must read as values that leave each other alone: an unset number, and a switch
 * that is off. */
static void get_unset(const WpGeglSettings *settings, GParamSpec *spec, GValue *value)
{
    const WpParam *param = find_param(settings->op, spec->name);
    const GValue *leader = param ? find(settings, param->follows) : NULL;
    if (param && wp_starts_unset(param) && wp_gegl_is_in_documents()) {
        GValue number = G_VALUE_INIT;
        g_value_set_double(g_value_init(&number, G_TYPE_DOUBLE), wp_unset_number(param));
        g_value_transform(&number, value);
    } else if (leader) {
        g_value_copy(leader, value);
    } else if (g_str_has_suffix(spec->name, WP_GEGL_AUTO)) {
        g_autofree char *name = g_strndup(spec->name, strlen(spec->name) - strlen(WP_GEGL_AUTO));
        g_value_set_boolean(value, G_PARAM_SPEC_BOOLEAN(spec)->default_value &&
                                       !find(settings, name) && !wp_gegl_is_in_documents());
    } else {
        g_param_value_set_default(spec, value);
    }
}

void wp_gegl_settings_get(const WpGeglSettings *settings, GParamSpec *spec, GValue *value)
{
    const GValue *known = find(settings, spec->name);
    if (known)
        g_value_copy(known, value);
    else
        get_unset(settings, spec, value);
}

static GValue read_property(const WpGeglSettings *settings, GParamSpec *spec)
{
    GValue value = G_VALUE_INIT;
    wp_gegl_settings_get(settings, spec, g_value_init(&value, spec->value_type));
    return value;
}

/* An XCF file keeps only a float. The shortest decimal for that is what was typed, and gives the
 * same pixels before saving and after. */
static char *spell_as_saved(double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", digits);
        g_ascii_formatd(text, sizeof text, format, (float)number);
        if ((float)g_ascii_strtod(text, NULL) == (float)number)
            break;
    }
    return g_strdup(text);
}

static char *spell(const WpParam *param, const GValue *value)
{
    if (G_VALUE_HOLDS_STRING(value))
        return g_strdup(g_value_get_string(value) ? g_value_get_string(value) : "");
    if (G_VALUE_HOLDS_DOUBLE(value) && wp_gegl_is_in_documents())
        return spell_as_saved(g_value_get_double(value));
    return wp_value_to_text(param, &(WpValue){.number = wp_number_of(value)});
}

static bool has_point(const WpGeglSettings *settings)
{
    for (const WpParam *param = settings->op->params; param->name; param++) {
        const GValue *value = param->is_coordinate ? find(settings, param->name) : NULL;
        if (value && wp_number_of(value) != wp_unset_number(param))
            return true;
    }
    return false;
}

static bool is_unset(const WpGeglSettings *settings, GObjectClass *class, const WpParam *param,
                     const GValue *value)
{
    if (!wp_can_be_unset(param))
        return false;
    if (param->is_coordinate)
        return !has_point(settings);
    g_autofree char *name = g_strconcat(param->name, WP_GEGL_AUTO, NULL);
    GParamSpec *switch_spec = g_object_class_find_property(class, name);
    g_auto(GValue) state = switch_spec ? read_property(settings, switch_spec) : (GValue){0};
    return wp_number_of(value) == wp_unset_number(param) ||
           (switch_spec && g_value_get_boolean(&state));
}

static char *spell_blur(const WpGeglSettings *settings, GObjectClass *class)
{
    WpOptions blur;
    wp_options_init(&blur, wp_gegl_blur_params);
    for (int i = 0; blur.params[i].name; i++) {
        g_auto(GValue) value =
            read_property(settings, g_object_class_find_property(class, blur.params[i].name));
        g_autofree char *text = spell(&blur.params[i], &value);
        wp_options_change(&blur, i, text, NULL);
    }
    char *kernel = wp_gegl_blur_to_text(&blur);
    wp_options_clear(&blur);
    return kernel;
}

static WpRecipe *spell_step(const WpGeglSettings *settings, GObjectClass *class, GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_starter(settings->op);
    WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    for (int i = 0; options->params[i].name; i++) {
        const WpParam *param = &options->params[i];
        GParamSpec *spec = g_object_class_find_property(class, param->name);
        g_auto(GValue) value = spec ? read_property(settings, spec) : (GValue){0};
        bool is_left = !spec || is_unset(settings, class, param, &value);
        if (is_left && (!spec || wp_starts_unset(param)))
            continue;
        g_autofree char *text = is_left ? g_strdup("auto") : spell(param, &value);
        g_autofree char *shape = param->is_blur && !*text ? spell_blur(settings, class) : NULL;
        if (!wp_options_change(options, i, shape ? shape : text, error))
            return NULL;
    }
    GParamSpec *spec = g_object_class_find_property(class, WP_GEGL_DEVICE);
    g_auto(GValue) device = read_property(settings, spec);
    GEnumValue *choice =
        g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, g_value_get_enum(&device));
    wp_options_change(&recipe->job, WP_JOB_DEVICE, choice->value_nick, NULL);
    return g_steal_pointer(&recipe);
}

static WpRecipe *parse_recipe(const WpGeglSettings *settings, GObjectClass *class, GError **error)
{
    g_auto(GValue) text =
        read_property(settings, g_object_class_find_property(class, WP_GEGL_RECIPE));
    return wp_recipe_parse(g_value_get_string(&text) ? g_value_get_string(&text) : "", error);
}

WpRecipe *wp_gegl_settings_to_recipe(const WpGeglSettings *settings, GObjectClass *class,
                                     GError **error)
{
    WpRecipe *recipe =
        settings->op ? spell_step(settings, class, error) : parse_recipe(settings, class, error);
    if (recipe && !recipe->job.values[WP_JOB_TARGET].given)
        wp_options_change(&recipe->job, WP_JOB_TARGET, "replace", NULL);
    return recipe;
}
