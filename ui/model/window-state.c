#include "window-state.h"

#define GROUP "Window"

enum { FORMAT_VERSION = 1 };

struct WpWindowState {
    GKeyFile *file;
    char *path;
};

WpWindowState *wp_window_state_open(const char *path)
{
    WpWindowState *state = g_new(WpWindowState, 1);
    *state = (WpWindowState){g_key_file_new(), g_strdup(path)};
    g_key_file_load_from_file(state->file, path, G_KEY_FILE_NONE, NULL);
    wp_window_state_set(state, "version", wp_window_state_get(state, "version", FORMAT_VERSION));
    return state;
}

void wp_window_state_close(WpWindowState *state)
{
    g_autofree char *folder = g_path_get_dirname(state->path);
    g_mkdir_with_parents(folder, 0755);
    g_key_file_save_to_file(state->file, state->path, NULL);
    g_key_file_unref(state->file);
    g_free(state->path);
    g_free(state);
}

int wp_window_state_get(const WpWindowState *state, const char *key, int fallback)
{
    g_autoptr(GError) error = NULL;
    int number = g_key_file_get_integer(state->file, GROUP, key, &error);
    return error ? fallback : number;
}

void wp_window_state_set(WpWindowState *state, const char *key, int number)
{
    g_key_file_set_integer(state->file, GROUP, key, number);
}

char *wp_window_state_get_text(const WpWindowState *state, const char *key)
{
    return g_key_file_get_string(state->file, GROUP, key, NULL);
}

void wp_window_state_set_text(WpWindowState *state, const char *key, const char *text)
{
    g_key_file_set_string(state->file, GROUP, key, text);
}
