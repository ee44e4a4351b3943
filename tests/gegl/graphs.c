#include "graphs.h"

#include <glib/gstdio.h>
#include <unistd.h>

static char *home;

static void copy_home(const char *name)
{
    g_autofree char *path = built_path(name), *base = g_path_get_basename(name);
    g_autoptr(GFile) from = g_file_new_for_path(path),
                     to = g_file_new_build_filename(home, base, NULL);
    g_file_copy(from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL);
}

void start_gegl(const char *module_folder)
{
    home = g_dir_make_tmp(NULL, NULL);
    g_setenv("XDG_DATA_HOME", home, TRUE); /* before GLib first reads it */
    g_autofree char *module = g_build_filename(module_folder, "libwarpaint-cuda.so", NULL);
    copy_home(module);
    copy_home("plugins/engine/warpaint-engine");
    copy_home("plugins/gegl/libwarpaint-gegl.so");

    g_autofree char *folder = g_build_filename(home, "gegl-0.4/plug-ins", NULL);
    g_autofree char *link = g_build_filename(folder, "warpaint.so", NULL);
    g_mkdir_with_parents(folder, 0700);
    g_assert_no_errno(symlink("../../libwarpaint-gegl.so", link));
    gegl_init(NULL, NULL);
    if (g_getenv("GEGL_PATH")) /* which takes the place of the user's folder */
        gegl_load_module_directory(folder);
    g_object_set(gegl_config(), "swap", NULL, NULL);
}

void stop_gegl(void)
{
    gegl_exit();
    g_spawn_sync(NULL, (char *[]){"rm", "-r", home, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
}

const Babl *babl_format_of(WpFormat format)
{
    static const char *const models[2][2] = {{"Y", "Y'"}, {"RGB", "R'G'B'"}};
    static const char *const types[] = {"u8", "u16", "u32", "half", "float", "double"};
    g_autofree char *name =
        g_strconcat(models[format.colors == 3][format.space == WP_PERCEPTUAL],
                    format.has_alpha ? "A " : " ", types[format.component], NULL);
    return babl_format(name);
}

GeglBuffer *buffer_of(const WpImage *image, int x, int y)
{
    GeglRectangle area = {x, y, image->width, image->height};
    GeglBuffer *buffer = gegl_buffer_new(&area, babl_format_of(image->format));
    gegl_buffer_set(buffer, &area, 0, NULL, image->pixels, GEGL_AUTO_ROWSTRIDE);
    return buffer;
}

WpImage *image_of(GeglBuffer *buffer, WpFormat format)
{
    const GeglRectangle *area = gegl_buffer_get_extent(buffer);
    WpImage *image = wp_image_new(area->width, area->height, format, NULL);
    gegl_buffer_get(buffer, area, 1, babl_format_of(format), image->pixels, GEGL_AUTO_ROWSTRIDE,
                    GEGL_ABYSS_NONE);
    return image;
}

Graph graph_new(GeglBuffer *source, const char *chain)
{
    Graph graph = {.graph = gegl_node_new()};
    GeglNode *first =
        gegl_node_new_child(graph.graph, "operation", "gegl:buffer-source", "buffer", source, NULL);
    graph.sink = gegl_node_new_child(graph.graph, "operation", "gegl:buffer-sink", NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_true(g_shell_parse_argv(chain, NULL, &words, NULL));
    gegl_create_chain_argv(words, first, graph.sink, 0, 1, NULL, &error);
    g_assert_no_error(error);
    graph.last = gegl_node_get_producer(graph.sink, "input", NULL);
    return graph;
}

void graph_clear(Graph *graph)
{
    g_clear_object(&graph->graph);
}

GeglBuffer *graph_render(const Graph *graph)
{
    GeglBuffer *result = NULL;
    gegl_node_set(graph->sink, "buffer", &result, NULL);
    GeglRectangle area = gegl_node_get_bounding_box(graph->last);
    gegl_node_blit_buffer(graph->sink, NULL, &area, 0, GEGL_ABYSS_NONE);
    return result;
}

char *graph_text(const Graph *graph, const char *name)
{
    char *text = NULL;
    gegl_node_get(graph->last, name, &text, NULL);
    return text;
}

char *find_missing_gpu(void)
{
    g_autoptr(WpImage) image = image_noise(8, 8, srgb8(3), 1);
    g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
    g_auto(Graph) graph = graph_new(source, "warpaint:blur device=cuda");
    g_object_unref(graph_render(&graph));
    g_autofree char *error = graph_text(&graph, "error");
    return *error ? g_steal_pointer(&error) : NULL;
}
