/* Times the operations beside GEGL's own, from a buffer in memory to another. */
#include <gmodule.h>
#include <stdio.h>

#include "tests/gegl/graphs.h"

enum { WIDTH = 6000, HEIGHT = 4000, SAMPLES = 5, SLOW_SAMPLES = 3, MARGIN = 64 };

typedef struct {
    const char *label, *ours, *theirs;
    bool is_same_filter;
} Row;

static const Row rows[] = {
    {"Gaussian, sigma 2", "blur sigma=2", "gaussian-blur std-dev-x=2 std-dev-y=2", true},
    {"Gaussian, sigma 10", "blur sigma=10", "gaussian-blur std-dev-x=10 std-dev-y=10", true},
    {"Unsharp mask, sigma 3", "unsharp sigma=3 channels=each space=linear",
     "unsharp-mask std-dev=3 scale=1", true},
    {"Sobel", "sobel", "edge-sobel", false},
    {"Convolution, 5×5", "convolve kernel=1,0,0,0,1;0,0,2,0,0;0,2,1,2,0;0,0,2,0,0;1,0,0,0,1",
     "convolution-matrix a1=1 e1=1 a5=1 e5=1 c2=2 b3=2 d3=2 c4=2", true},
};

static double ms_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / 1000;
}

static double time_chain(GeglBuffer *source, const char *chain, int samples, GeglBuffer **result)
{
    double times[SAMPLES];
    for (int i = -1; i < samples; i++) {
        g_clear_object(result);
        g_auto(Graph) graph = graph_new(source, chain);
        gint64 start = g_get_monotonic_time();
        *result = graph_render(&graph);
        times[MAX(i, 0)] = ms_since(start);
    }
    return median(times, samples);
}

static double mean_difference(GeglBuffer *a, GeglBuffer *b)
{
    enum { SIDE = 512, COUNT = 4 * SIDE * SIDE };
    g_autofree float *values = g_new(float, 2 * (size_t)COUNT);
    GeglBuffer *buffers[] = {a, b};
    for (int i = 0; i < 2; i++)
        gegl_buffer_get(buffers[i],
                        GEGL_RECTANGLE(WIDTH - SIDE - MARGIN, HEIGHT - SIDE - MARGIN, SIDE, SIDE),
                        1, babl_format("RaGaBaA float"), values + i * COUNT, GEGL_AUTO_ROWSTRIDE,
                        GEGL_ABYSS_NONE);
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += fabsf(values[i] - values[COUNT + i]);
    return sum / COUNT;
}

static void print_row(const Row *row, GeglBuffer *source, const char *precision, bool has_gpu)
{
    g_autoptr(GeglBuffer) theirs = NULL, on_cpu = NULL, on_gpu = NULL;
    g_autofree char *peer = g_strconcat("gegl:", row->theirs, NULL);
    g_autofree char *cpu = g_strconcat("warpaint:", row->ours, " device=cpu", NULL);
    g_autofree char *gpu = g_strconcat("warpaint:", row->ours, " device=cuda", NULL);
    double peer_ms = time_chain(source, peer, SLOW_SAMPLES, &theirs);
    double cpu_ms = time_chain(source, cpu, SAMPLES, &on_cpu);
    g_assert_true(!row->is_same_filter || mean_difference(on_cpu, theirs) < 0.01);
    g_clear_object(&theirs);
    printf("| %s | %s | %.0f | %.0f | %.1f |", row->label, precision, peer_ms, cpu_ms,
           peer_ms / cpu_ms);
    if (has_gpu) {
        double gpu_ms = time_chain(source, gpu, SAMPLES, &on_gpu);
        g_assert_cmpfloat(mean_difference(on_gpu, on_cpu), <, 1e-5);
        printf(" %.0f | %.1f |", gpu_ms, peer_ms / gpu_ms);
    }
    printf("\n");
}

/* An operation takes no depth map, so bench has our side of this. */
static void print_lens_peer(GeglBuffer *source)
{
    g_autoptr(WpImage) map = depth_map_new(WIDTH, HEIGHT);
    g_autoptr(GeglBuffer) depth = buffer_of(map, 0, 0);
    double times[SLOW_SAMPLES];
    for (int i = 0; i < SLOW_SAMPLES; i++) {
        g_auto(Graph) graph = graph_new(source, "gegl:lens-blur radius=30");
        gegl_node_connect_to(gegl_node_new_child(graph.graph, "operation", "gegl:buffer-source",
                                                 "buffer", depth, NULL),
                             "output", graph.last, "aux");
        gint64 start = g_get_monotonic_time();
        g_autoptr(GeglBuffer) result = graph_render(&graph);
        times[i] = ms_since(start);
    }
    g_print("\nGEGL's lens blur of radius 30, with a depth map, takes %.0f ms.\n",
            median(times, SLOW_SAMPLES));
}

static void print_loading(void)
{
    g_autofree char *path = built_path("plugins/gegl/libwarpaint-gegl.so");
    gint64 start = g_get_monotonic_time();
    g_assert_nonnull(g_module_open(path, G_MODULE_BIND_LOCAL));
    printf("Opening the module takes %.1f ms.\n", ms_since(start));
}

/* With an argument, it times only the lens blur. */
int main(int argc, G_GNUC_UNUSED char **argv)
{
    print_loading();
    start_gegl("cuda");
    g_object_set(gegl_config(), "tile-cache-size", (guint64)8 << 30, NULL);
    g_autofree char *missing = find_missing_gpu();
    if (missing && g_getenv("WARPAINT_REQUIRE_GPU"))
        return EXIT_FAILURE;
    printf("\n| Operation | Precision | GEGL's | CPU | GEGL's ÷ CPU | GPU | GEGL's ÷ GPU "
           "|\n|---|---|--:|--:|--:|--:|--:|\n");
    g_autoptr(WpImage) noise = image_noise(WIDTH, HEIGHT, srgb8(3), 1);
    g_autoptr(GeglBuffer) bytes = buffer_of(noise, 0, 0);
    for (int is_float = 0; is_float < 2 && argc == 1; is_float++) {
        g_autoptr(WpImage) image = image_of(bytes, is_float ? floats(4) : srgb8(4));
        g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
        for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
            print_row(&rows[i], source, is_float ? "Float" : "8-bit", !missing);
    }
    print_lens_peer(bytes);
    g_clear_object(&bytes);
    stop_gegl();
    return EXIT_SUCCESS;
}
