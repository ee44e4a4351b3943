/* Light work from host to host, beside what the link allows. */
#include "bench.h"
#include "core/backend/cpu/cpu.h"
#include "tests/support/resident.h"

enum { WIDTH = 6000, HEIGHT = 4000 };

static const char *const recipes[] = {"blur sigma=2",  "sobel",          "convolve kernel=sharpen",
                                      "blur sigma=10", "blur sigma=100", "box-blur radius=50"};

typedef struct {
    const Machine *machine;
    WpBackend *engine;
    const WpImage *image;
    double limit;
} Table;

/* The median is of more runs than elsewhere, since other work disturbs the memory's speed. */
static double time_on(WpBackend *backend, Job job)
{
    job.backend = backend;
    run_whole(&job, 2);
    return median_ms(run_whole, &job, GPU_SAMPLES);
}

static void print_row(Table table, const char *steps)
{
    const Machine *machine = table.machine;
    WpFormat format = table.image->format;
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(steps, NULL);
    wp_recipe_prepare(recipe, NULL, NULL);
    g_autoptr(WpImage) here = wp_image_new(WIDTH, HEIGHT, format, NULL),
                       there = wp_image_new(WIDTH, HEIGHT, format, NULL);
    Job job = {.recipe = recipe, .image = table.image, .result = here};
    double cpu = time_on(machine->all_threads, job), gpu = time_on(machine->gpu, job);
    wp_cpu_limit_threads(machine->all_threads, 2);
    double two_threads = time_on(machine->gpu, job);
    wp_cpu_limit_threads(machine->all_threads, 0);
    job.result = there;
    double engine = time_on(table.engine, job);
    assert_same_pixels(there, here);
    printf("| `%s` | %s | %.1f | %.2f | %.2f | %.2f | %.1f |\n", steps,
           format.component == WP_U8 ? "8-bit" : "Float", gpu, gpu / table.limit, engine / gpu,
           gpu / cpu, two_threads);
}

static void print_rows(const Machine *machine, WpBackend *engine, WpFormat format)
{
    const char *precision = format.component == WP_U8 ? "8-bit" : "Float";
    g_autoptr(WpImage) image = patchy_image(WIDTH, HEIGHT, format);
    g_auto(WpBuffer) buffer = wp_buffer_new(machine->gpu, wp_image_view(image));
    wp_backend_finish(machine->gpu, NULL);
    PeerRun link = {&machine->peers[WP_PEER_LINK], {.src = buffer.view}};
    run_peer(&link, 1);
    Table table = {machine, engine, image, median_ms(run_peer, &link, GPU_SAMPLES)};
    printf("| The limit: pinned, up and then down | %s | %.1f | | | | |\n", precision, table.limit);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *label = g_strjoin(" ", "link", recipes[i], precision, NULL);
        if (row_is_wanted(machine, label))
            print_row(table, recipes[i]);
    }
}

void print_link_table(const Machine *machine)
{
    if (!machine->gpu || machine->kernels_only ||
        !row_is_wanted(machine, "link blur sigma=2 Float"))
        return;
    g_auto(Resident) resident = resident_start("cuda", 1);
    g_autoptr(WpDevices) client = new_client(&resident);
    printf("\n| Host to host | Precision | GPU | ÷ limit | Engine ÷ GPU | GPU ÷ CPU | GPU, 2 "
           "threads |\n"
           "|---|---|--:|--:|--:|--:|--:|\n");
    print_rows(machine, wp_devices_gpu(client, 0, NULL), srgb8(4));
    print_rows(machine, wp_devices_gpu(client, 0, NULL), floats(4));
}
