/* Times the filters beside their peers, on the GPU and the CPU, in one run. Every answer is checked
 * before it is timed. */
#include <gmodule.h>

#include "bench.h"
#include "core/backend/cpu/cpu.h"

static const WpPeer *load_peers(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "libwarpaint-peers.so", NULL);
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL);
    void *peers = NULL;
    if (!module || !g_module_symbol(module, "wp_peers", &peers))
        g_error("%s", g_module_error());
    return peers;
}

int main(int argc, char **argv)
{
    Machine machine = {0};
    const GOptionEntry entries[] = {{"kernels-only", 0, 0, G_OPTION_ARG_NONE, &machine.kernels_only,
                                     "Time only our GPU kernels", NULL},
                                    {"only", 0, 0, G_OPTION_ARG_STRING, &machine.only,
                                     "Time only the rows that match", "REGEX"},
                                    {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }

    g_autofree char *folder = built_path("cuda");
    g_autoptr(WpDevices) devices = wp_devices_new(folder);
    g_autoptr(WpBackend) one_thread = wp_cpu_new(wp_cpu_best_kernels(), 1);
    g_autofree char *info = wp_devices_describe(devices);
    g_print("%s", info);
    machine.gpu = wp_devices_gpu(devices, 0, NULL);
    machine.one_thread = one_thread;
    machine.all_threads = wp_devices_cpu(devices);
    if (machine.gpu)
        machine.peers = load_peers(folder);
    else if (g_getenv("WARPAINT_REQUIRE_GPU"))
        return EXIT_FAILURE;
    if (machine.gpu && !machine.peers[2].name)
        g_print("This build found no NPP.\n");

    print_link_table(&machine);
    print_long_work_table(&machine);
    print_filter_tables(&machine);
    print_convolve_tables(&machine);
    print_sharpen_tables(&machine);
    print_smoothing_tables(&machine);
    print_lens_table(&machine);
    print_scans_table(&machine);
    print_stars_table(&machine);
    print_fill_tables(&machine);
    print_line_tables(&machine);
    print_cpu_table(&machine);
    return EXIT_SUCCESS;
}
