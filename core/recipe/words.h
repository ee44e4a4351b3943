/* The words of a recipe: white space separates, double quotes group, and "" is a quote. */
#pragma once

#include <glib.h>

GStrv wp_words_split(const char *text, GError **error);

/* Appends `word` so that wp_words_split() gives it back. */
void wp_words_append_quoted(GString *text, const char *word);
