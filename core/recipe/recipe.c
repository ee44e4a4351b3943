#include "recipe.h"

#include <json-glib/json-glib.h>

#include "words.h"

enum { STORED_FORMAT_VERSION = 1 };

static const WpParam muting[] = {WP_SWITCH("mute", NULL, NULL, "no"), {0}};

static void clear_step(void *data)
{
    wp_options_clear(&((WpStep *)data)->options);
}

static WpRecipe *recipe_new(void)
{
    WpRecipe *recipe = g_new0(WpRecipe, 1);
    recipe->steps = g_array_new(FALSE, FALSE, sizeof(WpStep));
    g_array_set_clear_func(recipe->steps, clear_step);
    wp_options_init(&recipe->job, wp_job_params);
    return recipe;
}

void wp_recipe_free(WpRecipe *recipe)
{
    if (!recipe)
        return;
    g_array_unref(recipe->steps);
    wp_options_clear(&recipe->job);
    g_free(recipe);
}

WpStep *wp_recipe_add_step(WpRecipe *recipe, const WpOp *op)
{
    WpStep step = {.op = op};
    wp_options_init(&step.options, op->params);
    g_array_append_val(recipe->steps, step);
    return wp_recipe_last_step(recipe);
}

WpRecipe *wp_recipe_copy(const WpRecipe *recipe)
{
    WpRecipe *copy = recipe_new();
    wp_options_copy(&recipe->job, &copy->job);
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        wp_options_copy(&step->options, &wp_recipe_add_step(copy, step->op)->options);
        wp_recipe_last_step(copy)->is_muted = step->is_muted;
    }
    return copy;
}

static char *list_steps(void)
{
    GString *names = g_string_new(NULL);
    for (int i = 0; wp_ops[i]; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", wp_ops[i]->name);
    return g_string_free(names, FALSE);
}

/* `steps` are those that might have had it. */
static bool refuse_option(const WpStep *steps, guint count, const char *word, GError **error)
{
    g_autofree char *of_job = wp_params_list_names(wp_job_params);
    if (count == 0)
        return wp_refuse(
            error, _("%s: unknown option. A step's options follow its name, and the job takes %s"),
            word, of_job);
    g_autoptr(GString) of_steps = g_string_new(NULL);
    for (const WpStep *step = steps; step < steps + count; step++) {
        g_autofree char *names = wp_params_list_names(step->op->params);
        g_string_append(of_steps, step > steps ? "; " : "");
        g_string_append_printf(of_steps, _("%s takes %s"), step->op->name, names);
    }
    return wp_refuse(error, _("%s: unknown option. %s, and the job takes %s"), word, of_steps->str,
                     of_job);
}

/* Sets an option of the job, or of `step`, which is NULL before the first one. */
static bool set_option(WpRecipe *recipe, WpStep *step, const char *word, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(word, "=", 2);
    WpOptions *owners[] = {&recipe->job, step ? &step->options : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(owners) && owners[i]; i++) {
        int index = wp_params_find(owners[i]->params, pair[0]);
        if (index >= 0)
            return wp_options_set(owners[i], index, pair[1], error);
    }
    return refuse_option(step, step != NULL, word, error);
}

static bool mute(WpStep *step, const char *answer, GError **error)
{
    WpValue value = {.given = step->is_mute_given};
    bool is_valid = wp_options_set(&(WpOptions){muting, &value}, 0, answer, error);
    step->is_mute_given = true;
    step->is_muted = value.number != 0;
    return is_valid;
}

/* Before the first step among the words, in a recipe that has steps already. */
static bool change_option(WpRecipe *recipe, const char *word, GError **error)
{
    g_auto(GStrv) pair = g_strsplit(word, "=", 2);
    for (guint i = recipe->steps->len + 1; i > 0; i--) {
        WpOptions *owner = i > 1 ? &wp_recipe_step(recipe, i - 2)->options : &recipe->job;
        int index = wp_params_find(owner->params, pair[0]);
        if (index >= 0)
            return wp_options_change(owner, index, pair[1], error);
    }
    return refuse_option(wp_recipe_step(recipe, 0), recipe->steps->len, word, error);
}

static bool add_option(WpRecipe *recipe, WpStep *step, const char *word, GError **error)
{
    if (step && g_str_has_prefix(word, "mute="))
        return mute(step, strchr(word, '=') + 1, error);
    return step || recipe->steps->len == 0 ? set_option(recipe, step, word, error)
                                           : change_option(recipe, word, error);
}

static bool add_words(WpRecipe *recipe, const char *const *words, GError **error)
{
    g_autofree char *steps = list_steps();
    for (WpStep *step = NULL; *words; words++) {
        const WpOp *op = wp_op_find(*words);
        if (op)
            step = wp_recipe_add_step(recipe, op);
        else if (!strchr(*words, '='))
            return wp_refuse(
                error, _("%s: unknown step. The steps are %s, and options are written key=value"),
                *words, steps);
        else if (!add_option(recipe, step, *words, error))
            return false;
    }
    if (recipe->steps->len == 0)
        return wp_refuse(error, _("The recipe has no step. The steps are %s"), steps);
    return wp_recipe_count_active(recipe, recipe->steps->len) > 0 ||
           wp_refuse(error, _("Every step of the recipe is muted"));
}

guint wp_recipe_count_active(const WpRecipe *draft, guint end)
{
    guint count = 0;
    for (guint i = 0; i < end; i++)
        count += !wp_recipe_step(draft, i)->is_muted;
    return count;
}

void wp_recipe_drop_muted(WpRecipe *draft)
{
    for (guint i = draft->steps->len; i-- > 0;)
        if (wp_recipe_step(draft, i)->is_muted)
            g_array_remove_index(draft->steps, i);
}

WpRecipe *wp_recipe_parse_draft(const char *text, GError **error)
{
    g_autoptr(WpRecipe) draft = recipe_new();
    g_auto(GStrv) words = wp_words_split(text, error);
    return words && add_words(draft, (const char *const *)words, error) ? g_steal_pointer(&draft)
                                                                        : NULL;
}

WpRecipe *wp_recipe_parse(const char *text, GError **error)
{
    WpRecipe *recipe = wp_recipe_parse_draft(text, error);
    if (recipe)
        wp_recipe_drop_muted(recipe);
    return recipe;
}

WpRecipe *wp_recipe_from_words(const char *start, const char *const *words, GError **error)
{
    g_autoptr(WpRecipe) recipe = start ? wp_recipe_parse_draft(start, error) : recipe_new();
    if (!recipe || !add_words(recipe, words, error))
        return NULL;
    wp_recipe_drop_muted(recipe);
    return g_steal_pointer(&recipe);
}

WpRecipe *wp_recipe_for_op(const WpOp *op, const double *arguments, const char *options,
                           GError **error)
{
    g_autoptr(WpRecipe) recipe = recipe_new();
    WpStep *step = wp_recipe_add_step(recipe, op);
    for (int i = 0; arguments && op->arguments[i]; i++) {
        int index = wp_params_find(op->params, op->arguments[i]);
        if (op->params[index].type == WP_PARAM_KERNEL)
            continue;
        g_autofree char *text =
            wp_value_to_text(&op->params[index], &(WpValue){.number = *arguments++});
        if (!wp_options_set(&step->options, index, text, error))
            return NULL;
    }

    g_auto(GStrv) words = wp_words_split(options, error);
    if (!words)
        return NULL;
    for (char **word = words; *word; word++) {
        if (!strchr(*word, '=')) {
            wp_refuse(error,
                      _("%s: options are written key=value, with quotes around spaces. For "
                        "several steps, use plug-in-warpaint-run"),
                      *word);
            return NULL;
        }
        if (!set_option(recipe, step, *word, error))
            return NULL;
    }
    return g_steal_pointer(&recipe);
}

WpRecipe *wp_recipe_starter(const WpOp *op)
{
    return wp_recipe_for_op(op, NULL, op->starter ? op->starter : "", NULL);
}

bool wp_recipe_set_kernel(WpRecipe *recipe, int width, int count, const double *values,
                          GError **error)
{
    WpOptions *options = &wp_recipe_step(recipe, 0)->options;
    WpValue *value = &options->values[wp_params_find(options->params, "kernel")];
    if (value->given && value->text)
        return wp_refuse(error, _("The kernel is given twice; pass a count of 0 to use kernel="));
    WpKernel *kernel = wp_kernel_from_array(width, count, values, error);
    if (!kernel) {
        g_prefix_error(error, _("The kernel's array: "));
        return false;
    }
    g_autofree char *text = wp_kernel_to_text(kernel);
    wp_options_change(options, (int)(value - options->values), text, NULL);
    value->kernel = kernel;
    return true;
}

static void append_options(GString *text, const WpOptions *options, bool only_given)
{
    for (int i = 0; options->params[i].name; i++) {
        if (only_given && !options->values[i].given)
            continue;
        g_autofree char *value = wp_value_to_text(&options->params[i], &options->values[i]);
        g_string_append_printf(text, " %s=", options->params[i].name);
        wp_words_append_quoted(text, value);
    }
}

static GString *spell_steps(const WpRecipe *recipe, bool only_given)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < recipe->steps->len; i++) {
        g_string_append_printf(text, "%s%s", i ? " " : "", wp_recipe_step(recipe, i)->op->name);
        append_options(text, &wp_recipe_step(recipe, i)->options, only_given);
        g_string_append(text, wp_recipe_step(recipe, i)->is_muted ? " mute=yes" : "");
    }
    return text;
}

char *wp_recipe_to_text(const WpRecipe *recipe)
{
    GString *text = spell_steps(recipe, true);
    append_options(text, &recipe->job, true);
    return g_string_free(text, FALSE);
}

char *wp_recipe_steps_to_text(const WpRecipe *recipe)
{
    return g_string_free(spell_steps(recipe, false), FALSE);
}

char *wp_recipe_to_stored(const WpRecipe *recipe)
{
    g_autofree char *steps = wp_recipe_steps_to_text(recipe);
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_int_member(object, "version", STORED_FORMAT_VERSION);
    json_object_set_string_member(object, "recipe", steps);
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    return json_to_string(root, FALSE);
}
