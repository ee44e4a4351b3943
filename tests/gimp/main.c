/* A plug-in that runs the integration tests from inside GIMP. in-gimp.sh starts it. */
#include <stdio.h>

#include "calls.h"
#include "driver.h"

static void query(void)
{
    static const GimpParamDef arguments[] = {
        {GIMP_PDB_INT32, "run-mode", "The run mode"},
        {GIMP_PDB_STRING, "suite", "As in-gimp.sh lists them"},
    };
    gimp_install_procedure("test-warpaint", "Test Warpaint", "", "", "", "", NULL, NULL,
                           GIMP_PLUGIN, G_N_ELEMENTS(arguments), 0, arguments, NULL);
}

static char *missing_gpu;

static void test_gpu_is_there(void)
{
    skip_without_gpu(missing_gpu);
}

/* Returns why there is no GPU, or NULL. */
static char *find_missing_gpu(void)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure("plug-in-warpaint-info", &count, GIMP_PDB_INT32,
                                           GIMP_RUN_NONINTERACTIVE, GIMP_PDB_END);
    g_auto(Answer) info = answer_of(values, count);
    g_assert_true(g_str_has_prefix(info.text, "Warpaint " WP_VERSION));
    /* In any language, the last line names a GPU or says why none is in use. */
    const char *last_line = strrchr(g_strchomp(info.text), '\n') + 1;
    return g_str_has_prefix(last_line, "cuda:") ? NULL : g_strdup(last_line);
}

static void test_cuda_never_falls_back(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(3), 1);
    gint32 layer = new_image_with(pixels);
    assert_refused(gimp_item_get_image(layer), layer, "blur device=cuda", "*CUDA*");
}

static void add_screen_suite(const char *suite)
{
    gdk_init(NULL, NULL);
    if (g_str_equal(suite, "dialogs")) {
        add_dialog_tests();
        add_comfort_tests();
        add_bucket_tests();
    } else if (g_str_equal(suite, "canvas")) {
        add_canvas_tests();
    } else if (g_str_equal(suite, "german")) {
        add_german_tests();
    } else {
        g_test_add_func("/gimp/repaints", time_repaints);
    }
}

static void add_procedure_suite(const char *suite)
{
    test_device = g_str_equal(suite, "cpu") ? "cpu" : "cuda";
    if (g_str_equal(suite, "cuda") && missing_gpu) {
        g_test_add_func("/gimp/gpu-is-there", test_gpu_is_there);
        g_test_add_func("/gimp/cuda-never-falls-back", test_cuda_never_falls_back);
        return;
    }
    add_filter_tests();
    add_convolve_tests();
    add_stars_tests();
    add_fill_tests();
    add_line_tests();
    add_layer_tests();
    add_into_tests();
    add_error_tests();
    add_traffic_tests();
    if (!g_str_equal(suite, "cpu"))
        add_engine_tests(g_str_equal(suite, "mock"));
}

static void add_suite(const char *suite)
{
    test_device = missing_gpu && !g_getenv("WARPAINT_REQUIRE_GPU") ? "cpu" : "cuda";
    if (g_strv_contains((const char *[]){"cpu", "cuda", "mock", NULL}, suite)) {
        add_procedure_suite(suite);
    } else if (g_str_equal(suite, "alone")) {
        add_alone_tests();
    } else if (g_str_equal(suite, "window")) {
        test_device = "cpu";
        add_window_tests();
    } else if (g_str_equal(suite, "calls")) {
        g_test_add_func("/gimp/calls", time_calls);
        g_test_add_func("/gimp/first-calls", time_first_calls);
    } else if (g_str_equal(suite, "memory")) {
        g_test_add_func("/gimp/growth", measure_growth);
        g_test_add_func("/gimp/soak", measure_soak);
    } else {
        add_screen_suite(suite);
    }
}

static void run(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int count, const GimpParam *arguments,
                int *value_count, GimpParam **values)
{
    static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    *values = &status;
    *value_count = 1;
    gegl_init(NULL, NULL);
    gimp_plugin_enable_precision();
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);

    int argc = 2;
    char **argv = (char *[]){"test-warpaint", "--keep-going", NULL};
    g_set_prgname(NULL);
    g_test_init(&argc, &argv, NULL);

    missing_gpu = find_missing_gpu();
    add_suite(arguments[1].data.d_string);

    /* GIMP's exit status says nothing, so the script looks for this line. */
    if (g_test_run() == 0)
        g_print("# all passed\n");
}

const GimpPlugInInfo PLUG_IN_INFO = {NULL, NULL, query, run};

MAIN()
