#include "presets.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>

#include "core/base/error.h"
#include "core/files/atomic-file.h"

enum { FORMAT_VERSION = 1 };

static bool holds(JsonObject *object, const char *name, GType type)
{
    JsonNode *node = object ? json_object_get_member(object, name) : NULL;
    return node && json_node_get_value_type(node) == type;
}

static JsonObject *load(const char *path, GError **error)
{
    g_autofree char *empty = g_strdup_printf("{\"version\": %d, \"presets\": {}}", FORMAT_VERSION);
    g_autoptr(JsonParser) parser = json_parser_new();
    if (!(g_file_test(path, G_FILE_TEST_EXISTS)
              ? json_parser_load_from_file(parser, path, error)
              : json_parser_load_from_data(parser, empty, -1, error)))
        return NULL;

    JsonNode *root = json_parser_get_root(parser);
    JsonObject *file = root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    bool has_version = holds(file, "version", G_TYPE_INT64);
    if (has_version && json_object_get_int_member(file, "version") > FORMAT_VERSION)
        wp_refuse(error, _("%s comes from a newer Warpaint"), path);
    else if (!has_version || !holds(file, "presets", JSON_TYPE_OBJECT))
        wp_refuse(error, _("%s is not a file of Warpaint's presets"), path);
    else
        return json_object_ref(file);
    return NULL;
}

static JsonObject *owner_of(JsonObject *file, const char *name)
{
    return name ? json_object_get_object_member(file, "presets") : file;
}

GStrv wp_presets_list(const char *path, GError **error)
{
    g_autoptr(JsonObject) file = load(path, error);
    if (!file)
        return NULL;
    g_autoptr(GList) names =
        g_list_sort(json_object_get_members(json_object_get_object_member(file, "presets")),
                    (GCompareFunc)g_utf8_collate);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (GList *name = names; name; name = name->next)
        g_strv_builder_add(builder, name->data);
    return g_strv_builder_end(builder);
}

char *wp_presets_get(const char *path, const char *name, GError **error)
{
    g_autoptr(JsonObject) file = load(path, error);
    const char *key = name ? name : "last";
    return file && holds(owner_of(file, name), key, G_TYPE_STRING)
               ? g_strdup(json_object_get_string_member(owner_of(file, name), key))
               : NULL;
}

bool wp_presets_set(const char *path, const char *name, const char *recipe, GError **error)
{
    g_autoptr(JsonObject) file = load(path, error);
    if (!file)
        return false;
    if (recipe)
        json_object_set_string_member(owner_of(file, name), name ? name : "last", recipe);
    else
        json_object_remove_member(owner_of(file, name), name ? name : "last");

    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), file);
    g_autofree char *text = json_to_string(root, TRUE), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0755);
    return wp_atomic_file_save(path, text, -1, error);
}
