/* The GEGL operations. The first argument is the device: cpu, cuda or mock. */
#include <glib/gstdio.h>

#include "graphs.h"
#include "tests/support/orders.h"

static const char *device;

static GeglBuffer *render_checked(const Graph *graph, const char *on)
{
    GeglBuffer *result = graph_render(graph);
    g_autofree char *error = graph_text(graph, "error"), *report = graph_text(graph, "report");
    g_autofree char *ran = g_strdup_printf("\"device\":\"%s\"", on);
    g_assert_cmpstr(error, ==, "");
    g_assert_nonnull(strstr(report, ran));
    return result;
}

static Graph step_graph(GeglBuffer *source, const char *step)
{
    g_autofree char *chain = g_strdup_printf("warpaint:%s device=%s", step, device);
    return graph_new(source, chain);
}

static GeglBuffer *apply(GeglBuffer *source, const char *step)
{
    g_auto(Graph) graph = step_graph(source, step);
    return render_checked(&graph, device);
}

/* In the result's own space, so that babl's curves stay out of the comparison. */
static void assert_result(GeglBuffer *result, const WpImage *image, const char *steps)
{
    WpFormat format = image->format;
    format.component = WP_FLOAT;
    format.space =
        babl_format_of(format) == gegl_buffer_get_format(result) ? format.space : !format.space;
    g_assert_true(babl_format_of(format) == gegl_buffer_get_format(result));
    g_autoptr(WpImage) pixels = image_of(result, format);
    assert_matches_reference((Problem){image, NULL, steps}, pixels);
}

static void check_step(const WpImage *image, const char *step)
{
    g_autoptr(GeglBuffer) source = buffer_of(image, -7, 13), result = apply(source, step);
    g_assert_true(
        gegl_rectangle_equal(gegl_buffer_get_extent(result), gegl_buffer_get_extent(source)));
    assert_result(result, image, step);
}

static void test_filters(void)
{
    static const char *const steps[] = {
        "blur", "blur sigma=20 sigma-y=1 edge=wrap", "box-blur radius=4",
        "convolve kernel=1,2,0;0,5,1 edge=mirror", "sobel operator=scharr gain=2"};
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int channels = 1; channels <= 4; channels++) {
            WpSpace space = component < WP_HALF ? WP_PERCEPTUAL : WP_LINEAR;
            g_autoptr(WpImage) image =
                image_noise(150, 70, format_of(component, space, channels), channels);
            for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
                check_step(image, steps[i]);
        }
    }
}

static void test_blur_by_numbers(void)
{
    static const char *const pairs[][2] = {
        {"deconvolve", "deconvolve kernel=gaussian:1"},
        {"deconvolve size=1.5", "deconvolve kernel=gaussian:1.5"},
        {"deconvolve shape=disc size=2.5", "deconvolve kernel=disc:2.5"},
        {"deconvolve shape=motion length=7 angle=-20", "deconvolve kernel=motion:7,-20"},
        {"deconvolve shape=disc kernel=1,2,1", "deconvolve kernel=1,2,1"}};
    g_autoptr(WpImage) image = image_noise(90, 70, floats(3), 1);
    g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *step = g_strconcat(pairs[i][0], " iterations=2", NULL);
        g_autofree char *same = g_strconcat(pairs[i][1], " iterations=2", NULL);
        g_autoptr(GeglBuffer) result = apply(source, step);
        g_autoptr(WpImage) pixels = image_of(result, floats(3));
        g_autoptr(WpResult) wanted = run_plainly(same, (WpInput){.image = image});
        assert_same_floats(pixels, wanted->image, step);
    }
}

static void test_many_bands(void)
{
    g_autoptr(WpImage) image = image_noise(1301, 1700, floats(4), 1);
    g_assert_cmpuint(wp_image_bytes(image), >, WP_WINDOW_BYTES / 2);
    check_step(image, "box-blur radius=1");
}

/* As GIMP does it, into the operation's cache. */
static WpImage *render_in_pieces(const Graph *graph, GeglRectangle piece, WpFormat format)
{
    GeglRectangle whole = gegl_node_get_bounding_box(graph->last);
    g_autoptr(GeglBuffer) result = gegl_buffer_new(&whole, babl_format_of(format));
    for (piece.y = whole.y; piece.y < whole.y + whole.height; piece.y += piece.height)
        for (piece.x = whole.x; piece.x < whole.x + whole.width; piece.x += piece.width)
            gegl_node_blit_buffer(graph->last, result, &piece, 0, GEGL_ABYSS_NONE);
    return image_of(result, format);
}

static void test_no_seams(void)
{
    static const char *const steps[] = {"blur sigma=2",
                                        "blur sigma=14 sigma-y=1 edge=mirror",
                                        "box-blur radius=4 edge=wrap",
                                        "sobel edge=zero",
                                        "unsharp space=linear",
                                        "deconvolve iterations=2",
                                        "median radius=4 percentile=30",
                                        "selective-blur sigma=1 space=linear",
                                        "denoise space=linear",
                                        "straighten angle=5 space=linear",
                                        "background space=linear",
                                        "convolve kernel=1,2,0,4;0,5,1,1 edge=wrap",
                                        "convolve kernel=disc:9 method=fft"};
    const GeglRectangle pieces[] = {{0, 0, 97, 61}, {0, 0, 500, 5}};
    g_autoptr(WpImage) image = image_noise(421, 263, floats(4), 1);
    g_autoptr(GeglBuffer) source = buffer_of(image, -7, 13);
    for (size_t i = 0; i < G_N_ELEMENTS(steps) * G_N_ELEMENTS(pieces); i++) {
        g_auto(Graph) graph = step_graph(source, steps[i / 2]);
        g_autoptr(WpImage) pixels = render_in_pieces(&graph, pieces[i % 2], floats(4));
        g_autoptr(GeglBuffer) whole = apply(source, steps[i / 2]);
        g_autoptr(WpImage) wanted = image_of(whole, floats(4));
        assert_same_floats(pixels, wanted, steps[i / 2]);
    }
}

static void note_area(G_GNUC_UNUSED GeglNode *node, const GeglRectangle *area, GeglRectangle *all)
{
    gegl_rectangle_bounding_box(all, all, area);
}

static void check_dab(const char *step, GeglRectangle wanted)
{
    const GeglRectangle all = {0, 0, 400, 300}, dab = {200, 100, 10, 1};
    g_autoptr(WpImage) image = image_noise(all.width, all.height, floats(4), 1),
                       paint = image_noise(10, 1, floats(4), 2);
    g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
    g_auto(Graph) graph = step_graph(source, step);
    wp_image_free(render_in_pieces(&graph, all, floats(4)));

    GeglRectangle spoilt = {0}, computed = {0};
    g_signal_connect(graph.last, "invalidated", G_CALLBACK(note_area), &spoilt);
    g_signal_connect(graph.last, "computed", G_CALLBACK(note_area), &computed);
    gegl_buffer_set(source, &dab, 0, NULL, paint->pixels, GEGL_AUTO_ROWSTRIDE);
    g_assert_true(gegl_rectangle_equal(&spoilt, &wanted));
    g_autoptr(GeglBuffer) screen = gegl_buffer_new(&all, babl_format_of(floats(4)));
    gegl_node_blit_buffer(graph.last, screen, &spoilt, 0, GEGL_ABYSS_NONE);
    g_assert_true(gegl_rectangle_equal(&computed, &wanted));

    /* As GIMP redraws after a stroke: more than was spoilt, of which the cache has the rest. */
    gegl_buffer_set(source, &dab, 0, NULL, image->pixels, GEGL_AUTO_ROWSTRIDE);
    g_autoptr(WpImage) mended = render_in_pieces(&graph, all, floats(4));
    g_autoptr(GeglBuffer) afresh = apply(source, step);
    g_autoptr(WpImage) right = image_of(afresh, floats(4));
    assert_same_floats(mended, right, step);
}

static void test_a_dab_costs_its_reach(void)
{
    check_dab("box-blur radius=5", (GeglRectangle){195, 95, 20, 11});
    check_dab("convolve kernel=disc:3", (GeglRectangle){197, 97, 16, 7});
    check_dab("canny", (GeglRectangle){0, 0, 400, 300});
}

/* Values are compared in the source's own format, where a change of space would show. */
static void test_foreign_formats(void)
{
    const Babl *formats[] = {babl_format("RaGaBaA float"), babl_format("CIE Lab float"),
                             babl_format("R'G'B' u15"),
                             babl_format_with_space("R'G'B' u16", babl_space("ProPhoto")),
                             babl_format_with_space("RGB float", babl_space("Rec2020"))};
    g_autoptr(WpImage) image = image_noise(40, 30, srgb8(3), 1);
    g_autoptr(GeglBuffer) plain = buffer_of(image, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(GeglBuffer) source = gegl_buffer_new(gegl_buffer_get_extent(plain), formats[i]);
        gegl_buffer_copy(plain, NULL, GEGL_ABYSS_NONE, source, NULL);
        g_autoptr(GeglBuffer) result = apply(source, "blur sigma=0");
        g_assert_true(babl_format_get_space(gegl_buffer_get_format(result)) ==
                      babl_format_get_space(formats[i]));
        g_autoptr(WpImage) before = image_of(source, floats(3)),
                           after = image_of(result, floats(3));
        for (int at = 0; at < 40 * 30 * 3; at++)
            g_assert_cmpfloat_with_epsilon(((float *)after->pixels)[at],
                                           ((float *)before->pixels)[at], 2e-4);
    }
}

static WpImage *two_fields(void)
{
    WpImage *paper = image_filled(200, 120, srgb8(3), (Color){{1, 1, 1, 1}});
    image_fill_box(paper, 100, 0, 2, 120, (Color){{0, 0, 0, 1}});
    return paper;
}

static void assert_pixels(GeglBuffer *buffer, const WpImage *wanted)
{
    g_autoptr(WpImage) pixels = image_of(buffer, wanted->format);
    assert_same_pixels(pixels, wanted);
}

static void test_fill_follows_its_seed(void)
{
    g_autoptr(WpImage) paper = two_fields();
    g_autoptr(GeglBuffer) source = buffer_of(paper, 0, 0);
    g_auto(Graph) graph = step_graph(source, "fill color=#ff0000");
    g_autoptr(GeglBuffer) unclicked = graph_render(&graph);
    assert_pixels(unclicked, paper);
    for (int left = 0; left <= 102; left += 102) {
        gegl_node_set(graph.last, "x", left, "y", 0, NULL);
        g_autoptr(GeglBuffer) result = render_checked(&graph, device);
        g_autoptr(WpImage) wanted = two_fields();
        image_fill_box(wanted, left, 0, left ? 98 : 100, 120, (Color){{1, 0, 0, 1}});
        assert_pixels(result, wanted);
    }
}

static void test_drawing_steps_match_the_core(void)
{
    static const char *const steps[] = {
        "hough", "hough min-votes=9000",  "hough show=segments width=5", "stars",
        "canny", "canny low=0.1 high=0.2"};
    g_autoptr(WpImage) paper = two_fields();
    image_fill_box(paper, 20, 20, 60, 60, (Color){{0, 0, 0, 1}});
    image_fill_box(paper, 50, 50, 2, 2, (Color){{1, 1, 1, 1}});
    g_autoptr(GeglBuffer) source = buffer_of(paper, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *recipe = g_strconcat(steps[i], " target=replace", NULL);
        g_autoptr(WpResult) wanted = run_plainly(recipe, (WpInput){.image = paper});
        g_autoptr(GeglBuffer) result = apply(source, steps[i]);
        g_autoptr(WpImage) pixels = image_of(result, paper->format);
        for (size_t at = 0; at < wp_image_bytes(paper); at++)
            g_assert_cmpint(abs(pixels->pixels[at] - wanted->image->pixels[at]), <=, 1);
    }
}

static void test_switch_for_auto(void)
{
    g_autoptr(WpImage) paper = two_fields();
    g_autoptr(GeglBuffer) source = buffer_of(paper, 0, 0);
    g_auto(Graph) graph = step_graph(source, "hough min-votes=9000");
    for (int is_auto = 0; is_auto < 2; is_auto++) {
        gegl_node_set(graph.last, "min-votes-auto", is_auto, NULL);
        g_object_unref(render_checked(&graph, device));
        g_autofree char *report = graph_text(&graph, "report");
        g_assert_cmpint(strstr(report, "\"rho\":") != NULL, ==, is_auto);
    }

    /* A number that is not auto by default has its switch off. */
    g_autoptr(WpImage) blank = image_filled(60, 40, floats(4), (Color){{0, 0, 0, 1}});
    g_autoptr(GeglBuffer) dark = buffer_of(blank, 0, 0);
    g_auto(Graph) stars = step_graph(dark, "stars");
    for (int is_auto = 0; is_auto < 2; is_auto++) {
        g_object_unref(render_checked(&stars, device));
        g_autofree char *report = graph_text(&stars, "report");
        g_assert_cmpint(strstr(report, "bright enough to measure") != NULL, ==, is_auto);
        gegl_node_set(stars.last, "fwhm-auto", TRUE, NULL);
    }
}

static void test_recipe_and_changed_input(void)
{
    g_autoptr(WpImage) image = image_noise(90, 70, floats(3), 1),
                       other = image_noise(90, 70, floats(3), 2);
    g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
    g_auto(Graph) graph = graph_new(source, "warpaint:run");
    g_autofree char *recipe = g_strdup_printf("blur sigma=2 box-blur device=%s", device);
    gegl_node_set(graph.last, "recipe", recipe, NULL);
    g_autoptr(GeglBuffer) first = render_checked(&graph, device);
    assert_result(first, image, "blur sigma=2 box-blur");
    gegl_buffer_set(source, GEGL_RECTANGLE(0, 0, 90, 70), 0, NULL, other->pixels,
                    GEGL_AUTO_ROWSTRIDE);
    g_autoptr(GeglBuffer) second = render_checked(&graph, device);
    assert_result(second, other, "blur sigma=2 box-blur");
}

static void assert_passes_through(GeglBuffer *source, const WpImage *image, const char *chain,
                                  const char *cause)
{
    g_auto(Graph) graph = graph_new(source, chain);
    g_autoptr(GeglBuffer) result = graph_render(&graph);
    g_autofree char *error = graph_text(&graph, "error");
    g_assert_nonnull(strstr(error, cause));
    assert_pixels(result, image);
}

static void test_errors_keep_the_image(void)
{
    static const char *const cases[][2] = {
        {"warpaint:convolve kernel=1,2;3", "kernel=1,2;3"},
        {"warpaint:convolve kernel=file:/nonexistent", "no such file"},
        {"warpaint:fill x=900 y=1", "900"},
        {"warpaint:run recipe=blurr", "unknown step"},
    };
    g_autoptr(WpImage) paper = two_fields();
    g_autoptr(GeglBuffer) source = buffer_of(paper, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_passes_through(source, paper, cases[i][0], cases[i][1]);

    g_auto(Graph) endless = graph_new(source, "gegl:tile warpaint:blur gegl:crop width=9 height=9");
    g_object_unref(graph_render(&endless));
    endless.last = gegl_node_get_producer(endless.last, "input", NULL);
    g_autofree char *error = graph_text(&endless, "error");
    g_assert_nonnull(strstr(error, "gegl:crop"));
}

static void test_faults(void)
{
    g_autoptr(WpImage) image = image_noise(500, 400, floats(4), 1);
    g_autoptr(GeglBuffer) source = buffer_of(image, 0, 0);
    for (int calls = 0; calls < 4; calls++) {
        order_fault(FAULT_KILLED, calls);
        assert_passes_through(source, image, "warpaint:blur device=cuda", "engine");
        check_step(image, "blur");
    }
    const char *slow = "warpaint:convolve kernel=disc:20 method=direct";
    g_auto(Graph) sound = graph_new(source, slow);
    g_auto(Graph) faulty = graph_new(source, slow);
    g_autoptr(GeglBuffer) wanted = render_checked(&sound, "cuda");
    order_fault(FAULT_KILLED, 2);
    g_autoptr(GeglBuffer) recovered = render_checked(&faulty, "cpu");
    g_autoptr(WpImage) pixels = image_of(wanted, floats(4));
    assert_pixels(recovered, pixels);
}

static void describe_property(GString *text, const char *operation, GParamSpec *spec)
{
    const GValue *usual = g_param_spec_get_default_value(spec);
    g_string_append_printf(text, "%s %s ", operation, spec->name);
    if (G_IS_PARAM_SPEC_ENUM(spec)) {
        g_string_append_printf(text, "enum %d", g_value_get_enum(usual));
        for (GEnumValue *each = G_PARAM_SPEC_ENUM(spec)->enum_class->values; each->value_nick;
             each++)
            g_string_append_printf(text, " %d=%s", each->value, each->value_nick);
    } else if (GEGL_IS_PARAM_SPEC_COLOR(spec)) {
        guint32 bytes = 0;
        gegl_color_get_pixel(gegl_param_spec_color_get_default(spec), babl_format("R'G'B'A u8"),
                             &bytes);
        g_string_append_printf(text, "color #%08x", GUINT32_FROM_BE(bytes));
    } else {
        g_autofree char *value = g_strdup_value_contents(usual);
        g_string_append_printf(text, "%s %s", g_type_name(spec->value_type), value);
    }
    g_string_append_c(text, '\n');
}

static void fail_for_each_missing(char **lines, char **others, const char *fault)
{
    for (char **line = lines; *line; line++) {
        if (!g_strv_contains((const char *const *)others, *line)) {
            g_test_message("%s: %s", fault, *line);
            g_test_fail();
        }
    }
}

/* GIMP 3's files hold them. A line of the list may be added, or gain choices, but never change. */
static void test_properties_are_frozen(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint count = 0, properties = 0;
    g_autofree char **operations = gegl_list_operations(&count);
    for (guint i = 0; i < count; i++) {
        if (!g_str_has_prefix(operations[i], "warpaint:"))
            continue;
        g_assert_cmpstr(gegl_operation_get_key(operations[i], "op-version"), ==, NULL);
        g_assert_true(
            g_pattern_match_simple("<Image>/Filters/Warpaint/?*",
                                   gegl_operation_get_key(operations[i], "gimp:menu-path")));
        g_autofree GParamSpec **specs = gegl_operation_list_properties(operations[i], &properties);
        for (guint k = 0; k < properties; k++)
            describe_property(text, operations[i], specs[k]);
    }
    g_autofree char *frozen = NULL;
    g_assert_true(g_file_get_contents("tests/gegl/properties.txt", &frozen, NULL, NULL));
    g_auto(GStrv) wanted = g_strsplit(frozen, "\n", -1), found = g_strsplit(text->str, "\n", -1);
    fail_for_each_missing(wanted, found, "gone");
    fail_for_each_missing(found, wanted, "not listed");
}

/* It runs last, so this holds after the GPU has worked too. */
static void test_no_cuda_and_no_gimp_in_this_process(void)
{
    g_autofree char *maps = NULL;
    g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    g_assert_nonnull(strstr(maps, "libwarpaint-gegl.so"));
    g_assert_false(g_regex_match_simple("libwarpaint-cuda|libcuda|libgimp|libgtk", maps, 0, 0));
}

static void test_gpu_is_there(const void *cause)
{
    skip_without_gpu(cause);
}

static void add_tests(void)
{
    g_test_add_func("/gegl/filters", test_filters);
    g_test_add_func("/gegl/blur-by-numbers", test_blur_by_numbers);
    g_test_add_func("/gegl/many-bands", test_many_bands);
    g_test_add_func("/gegl/no-seams", test_no_seams);
    g_test_add_func("/gegl/a-dab-costs-its-reach", test_a_dab_costs_its_reach);
    g_test_add_func("/gegl/foreign-formats", test_foreign_formats);
    g_test_add_func("/gegl/fill-follows-its-seed", test_fill_follows_its_seed);
    g_test_add_func("/gegl/drawing-steps-match-the-core", test_drawing_steps_match_the_core);
    g_test_add_func("/gegl/switch-for-auto", test_switch_for_auto);
    g_test_add_func("/gegl/properties-are-frozen", test_properties_are_frozen);
    g_test_add_func("/gegl/recipe-and-changed-input", test_recipe_and_changed_input);
    g_test_add_func("/gegl/errors-keep-the-image", test_errors_keep_the_image);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_cmpint(argc, ==, 2);
    bool is_mock = g_str_equal(argv[1], "mock");
    device = is_mock ? "cuda" : argv[1];
    start_gegl(is_mock ? "tests/mock" : "cuda");
    g_autofree char *orders = g_build_filename(g_get_user_data_dir(), "orders", NULL);
    g_setenv(MOCK_ORDERS_VARIABLE, orders, TRUE);

    g_autofree char *missing = g_str_equal(argv[1], "cuda") ? find_missing_gpu() : NULL;
    if (missing)
        g_test_add_data_func("/gegl/gpu-is-there", missing, test_gpu_is_there);
    else
        add_tests();
    if (is_mock)
        g_test_add_func("/gegl/faults", test_faults);
    g_test_add_func("/gegl/no-cuda-and-no-gimp-in-this-process",
                    test_no_cuda_and_no_gimp_in_this_process);
    int status = g_test_run();
    stop_gegl();
    return status;
}
