#include "script.h"

/* Script-Fu reads at most 1,024 bytes in one string. */
enum { CHARACTERS_A_STRING = 200 };

static void append_string(GString *script, const char *text)
{
    glong length = g_utf8_strlen(text, -1), done = 0;
    g_string_append(script, length > CHARACTERS_A_STRING ? " (string-append" : "");
    do {
        glong count = MIN(CHARACTERS_A_STRING, length - done);
        const char *end = g_utf8_offset_to_pointer(text, count);
        g_autoptr(GString) part = g_string_new_len(text, end - text);
        g_string_replace(part, "\\", "\\\\", 0);
        g_string_replace(part, "\"", "\\\"", 0);
        g_string_append_printf(script, " \"%s\"", part->str);
        text = end;
        done += count;
    } while (done < length);
    g_string_append(script, length > CHARACTERS_A_STRING ? ")" : "");
}

/* Takes the procedure's own arguments out of the step's options. A kernel stays there, and -1
 * stands for a seed that is not set. */
static void append_arguments(GString *script, WpStep *step)
{
    for (const char *const *name = step->op->arguments; *name; name++) {
        int index = wp_params_find(step->op->params, *name);
        WpValue *value = &step->options.values[index];
        if (step->op->params[index].type == WP_PARAM_KERNEL) {
            g_string_append(script, " 0 0 #()");
            continue;
        }
        g_autofree char *number = wp_value_to_text(&step->op->params[index], value);
        g_string_append_printf(script, " %s", value->is_auto ? "-1" : number);
        value->given = false;
    }
}

/* Through `run`, whose one argument has the same meaning as in the dialog. */
static char *spell_named_call(const WpRecipe *recipe)
{
    GString *script = g_string_new("(" WP_PROCEDURE_PREFIX "run #:run-mode RUN-NONINTERACTIVE "
                                   "#:image image #:drawables (vector drawable) #:recipe");
    g_autofree char *text = wp_recipe_to_text(recipe);
    append_string(script, text);
    return g_string_free(g_string_append_c(script, ')'), FALSE);
}

char *wp_recipe_to_script(const WpRecipe *recipe, int gimp_version)
{
    if (gimp_version > 2)
        return spell_named_call(recipe);
    g_autoptr(WpRecipe) rest = wp_recipe_copy(recipe);
    WpStep *step = wp_recipe_step(rest, 0);
    bool has_own = rest->steps->len == 1 && step->op->arguments;
    GString *script = g_string_new("(" WP_PROCEDURE_PREFIX);
    g_string_append_printf(script, "%s RUN-NONINTERACTIVE image drawable",
                           has_own ? step->op->name : "run");
    if (has_own)
        append_arguments(script, step);
    g_autofree char *text = wp_recipe_to_text(rest);
    append_string(script, g_strchug(text + (has_own ? strlen(step->op->name) : 0)));
    return g_string_free(g_string_append_c(script, ')'), FALSE);
}
