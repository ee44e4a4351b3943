/* The files that are installed beside the plug-in, wherever it has been put. */
#pragma once

char *wp_installed_path(const char *name);
char *wp_installed_icon(const char *name);

/* A function of one of the plug-in's modules, which keep GTK and libtiff out of a script's calls.
 * Where it is missing, the plug-in says so and ends. */
#define WP_FROM_MODULE(module, function)                                                           \
    ((__typeof__(function) *)wp_installed_function(module, #function))

void *wp_installed_function(const char *module, const char *name);
