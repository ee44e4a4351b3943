#include "plain-words.h"

enum { VALUE_CHARACTERS = 24 };

static char *describe_value(const WpParam *param, const WpValue *value)
{
    if (value->is_auto)
        return g_strdup(_("Auto"));
    if (param->type == WP_PARAM_CHOICE)
        return g_strdup(_(param->choices[(int)value->number].label));
    if (param->type == WP_PARAM_BOOL)
        return g_strdup(value->number ? _("Yes") : _("No"));
    if (param->type == WP_PARAM_FLOAT || param->type == WP_PARAM_INT)
        return g_strchomp(
            g_strdup_printf("%.10g %s", value->number, param->unit ? param->unit : ""));
    if (wp_value_layer_name(value))
        return g_strdup(wp_value_layer_name(value));
    return wp_value_to_short_text(param, value, VALUE_CHARACTERS);
}

static void append_option(GString *text, const WpOptions *options, int index)
{
    g_autofree char *value = describe_value(&options->params[index], &options->values[index]);
    g_string_append_printf(text, _("%s:"), _(options->params[index].label));
    g_string_append_printf(text, " %s", value);
}

char *wp_describe_values_of(const WpStep *step)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; step->op->params[i].name; i++) {
        if (step->options.values[i].given) {
            g_string_append(text, text->len ? " · " : "");
            append_option(text, &step->options, i);
        }
    }
    if (text->len == 0 && step->op->featured)
        append_option(text, &step->options, wp_params_find(step->op->params, *step->op->featured));
    return g_string_free(text, FALSE);
}

/* `word` may be NULL. Returns false where the table has no such option. */
static bool append_label(GString *text, const WpParam *params, const char *name, const char *word)
{
    int index = wp_params_find(params, name);
    if (index < 0)
        return false;
    WpOptions options;
    wp_options_init(&options, params);
    bool is_named = !word || (params[index].type == WP_PARAM_BOOL && g_str_equal(word, "yes"));
    bool is_valid = is_named || wp_options_change(&options, index, word, NULL);
    g_autoptr(GString) label = g_string_new(is_named ? _(params[index].label) : NULL);
    if (is_valid && !is_named)
        append_option(label, &options, index);
    if (is_valid)
        g_string_append_printf(text, _("“%s”"), label->str);
    wp_options_clear(&options);
    return is_valid;
}

static gboolean reword(const GMatchInfo *match, GString *text, void *data)
{
    const WpRecipe *recipe = data;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_auto(GStrv) pair = g_strsplit(whole, "=", 2);
    bool is_known = false;
    if (pair[1] || strchr(whole, '-')) { /* a name of one word is also a plain word */
        is_known = append_label(text, wp_job_params, pair[0], pair[1]);
        for (guint i = 0; i < recipe->steps->len && !is_known; i++)
            is_known = append_label(text, wp_recipe_step(recipe, i)->op->params, pair[0], pair[1]);
    }
    if (!is_known)
        g_string_append(text, whole);
    return FALSE;
}

char *wp_in_plain_words(const char *message, const WpRecipe *recipe)
{
    /* What is in quotes is the user's, and a value with a colon may be. */
    g_autoptr(GRegex) words =
        g_regex_new("\"[^\"]*\"|(?<![\\w/])[a-z][a-z-]*(=[a-z0-9-]++(?![:.]\\S))?", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    return g_regex_replace_eval(words, valid, -1, 0, 0, reword, (void *)recipe, NULL);
}
