/* The files that are installed beside the plug-in, wherever it has been put. */
#pragma once

#include <glib.h>

static inline char *wp_installed_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return g_build_filename(folder, name, NULL);
}

static inline char *wp_installed_icon(const char *name)
{
    g_autofree char *file = g_strdup_printf("icons/%s.svg", name);
    return wp_installed_path(file);
}
