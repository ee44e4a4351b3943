#include "words.h"

#include <glib/gi18n-lib.h>
#include <stdbool.h>

#include "core/base/error.h"

static bool is_space(const char *at)
{
    return g_unichar_isspace(g_utf8_get_char(at));
}

/* Returns the end of the word, or NULL where a quote stays open. */
static const char *read_word(const char *at, GString *word)
{
    bool quoted = false;
    for (; *at && (quoted || !is_space(at)); at = g_utf8_next_char(at)) {
        if (*at != '"')
            g_string_append_unichar(word, g_utf8_get_char(at));
        else if (quoted && at[1] == '"')
            g_string_append_c(word, *at++);
        else
            quoted = !quoted;
    }
    return quoted ? NULL : at;
}

GStrv wp_words_split(const char *text, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        wp_refuse(error, _("The options are not UTF-8 text"));
        return NULL;
    }

    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (const char *at = text; *at;) {
        if (is_space(at)) {
            at = g_utf8_next_char(at);
            continue;
        }
        g_autoptr(GString) word = g_string_new(NULL);
        const char *end = read_word(at, word);
        if (!end) {
            wp_refuse(error, _("%s: the closing quote is missing"), at);
            return NULL;
        }
        g_strv_builder_add(words, word->str);
        at = end;
    }
    return g_strv_builder_end(words);
}

void wp_words_append_quoted(GString *text, const char *word)
{
    bool plain = *word != '\0';
    for (const char *at = word; *at; at = g_utf8_next_char(at))
        plain = plain && *at != '"' && !is_space(at);

    g_autoptr(GString) escaped = g_string_new(word);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_string_append_printf(text, plain ? "%s" : "\"%s\"", escaped->str);
}
