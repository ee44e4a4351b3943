/* The command line: `warpaint INPUT... [OPTION...] -- RECIPE`. */
#pragma once

#include "cli/io/image-file.h"
#include "core/recipe/stock-presets.h"

#define WP_STANDARD_OUTPUT "-"

enum { WP_MAX_JOBS = 256 };

typedef struct {
    GStrv inputs, recipe;        /* never NULL */
    const WpStockPreset *preset; /* which the recipe's words go on from; or NULL */
    char *output, *report, *regions;
    const WpFileFormat *format; /* NULL to keep each input's */
    WpFileOptions file;
    bool takes_all_pages;
    int jobs;
    gboolean skips_existing, overwrites, is_quiet;
    gboolean wants_help, wants_info, wants_version;
} WpArguments;

/* Clear them afterwards even if this fails. */
bool wp_arguments_parse(WpArguments *arguments, char **argv, GError **error);
void wp_arguments_clear(WpArguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpArguments, wp_arguments_clear)

/* By "-", or by a name such as /dev/stdout. `path` may be NULL. */
bool wp_names_standard_output(const char *path);

/* For the help. They end with an entry that has no name. */
const GOptionEntry *wp_arguments_flags(void);
