/* Every method of convolve on every back end, against the float64 reference and known answers. */
#include "tests/support/devices.h"
#include "tests/support/kernels.h"

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};
static const char *const methods[] = {"direct", "fft", "separable"};

typedef struct {
    int width, height;
    KernelKind kind;
} Shape;

/* The formats that kernels read and write themselves. */
static WpFormat common_format(size_t index)
{
    const WpFormat formats[] = {floats(1), floats(4), format_of(WP_U8, WP_PERCEPTUAL, 3),
                                format_of(WP_U8, WP_PERCEPTUAL, 4)};
    return formats[index % G_N_ELEMENTS(formats)];
}

static size_t count_methods(Shape shape)
{
    bool rank_one = shape.kind == KERNEL_RANK_ONE || shape.kind == KERNEL_EVEN ||
                    shape.width == 1 || shape.height == 1;
    return G_N_ELEMENTS(methods) - !rank_one;
}

static char *steps_of(Shape shape, const char *method, const char *options)
{
    g_autofree char *kernel = kernel_text(shape.width, shape.height, shape.kind);
    return g_strdup_printf("convolve method=%s %s kernel=%s", method, options, kernel);
}

static void check_methods(Device *device, const WpImage *image, Shape shape, const char *options)
{
    for (size_t m = 0; m < count_methods(shape); m++) {
        g_autofree char *steps = steps_of(shape, methods[m], options);
        check_problem(device, (Problem){image, NULL, steps}, methods[m]);
    }
}

static void check_at_edge(Device *device, const WpImage *image, Shape shape, size_t edge)
{
    g_autofree char *options = g_strconcat("edge=", edges[edge % G_N_ELEMENTS(edges)], NULL);
    check_methods(device, image, shape, options);
}

static void test_every_shape_at_every_edge(Device *device)
{
    static const Shape shapes[] = {
        {1, 1, KERNEL_POSITIVE},   {2, 2, KERNEL_POSITIVE},   {3, 3, KERNEL_RANK_ONE},
        {10, 10, KERNEL_RANK_ONE}, {4, 7, KERNEL_SIGNED},     {1, 30, KERNEL_SIGNED},
        {71, 1, KERNEL_POSITIVE},  {13, 14, KERNEL_POSITIVE}, {50, 39, KERNEL_RANK_ONE},
        {131, 200, KERNEL_SPARSE},
    };
    static const int sizes[][2] = {{1, 1}, {2, 3}, {37, 1}, {1, 37}, {19, 12}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
            for (size_t e = 0; e < G_N_ELEMENTS(edges); e++) {
                g_autoptr(WpImage) image =
                    image_noise(sizes[i][0], sizes[i][1], common_format(i + s + e), e);
                check_at_edge(device, image, shapes[s], e);
            }
        }
    }
}

/* The direct kernels have a loop for each height, and take wider kernels in stages. */
static void test_every_small_side(Device *device)
{
    for (int side = 1; side <= 26; side++) {
        g_autoptr(WpImage) image = image_noise(45, 35, common_format(side), side);
        check_at_edge(device, image, (Shape){27 - side, side, KERNEL_POSITIVE}, side / 4);
        check_at_edge(device, image, (Shape){side % 12 + 1, side, KERNEL_SIGNED}, side / 3);
    }
}

/* The GPU has a kernel for each eight taps on 8-bit colour. A single row or column may be signed.
 */
static void test_separable_bytes(Device *device)
{
    for (int side = 10; side <= 50; side++) {
        g_autoptr(WpImage) image = image_noise(150, 75, srgb8(3 + side % 2), side);
        g_autofree char *options = g_strconcat("normalize=no edge=", edges[side / 2 % 4], NULL);
        g_autofree char *line = steps_of((Shape){1, side, KERNEL_SIGNED}, "separable", options);
        g_autofree char *area =
            steps_of((Shape){side, 1 + side % 7, KERNEL_RANK_ONE}, "separable", "alpha=auto");
        check_problem(device, (Problem){image, NULL, line}, "separable");
        check_problem(device, (Problem){image, NULL, area}, "separable");
    }
}

/* The GPU has a kernel for each of these heights. Two such tiles hold the image exactly. */
static void test_every_short_tile(Device *device)
{
    static const int lengths[] = {64, 144, 256, 400, 480, 576};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        int half = lengths[i] / 2;
        g_autoptr(WpImage) image = image_noise(40, lengths[i], floats(1), i);
        g_autofree char *steps = steps_of((Shape){9, half + 1, KERNEL_SPARSE}, "fft", "edge=wrap");
        check_problem(device, (Problem){image, NULL, steps}, "fft");
    }
}

static void test_tile_seams(Device *device)
{
    static const Shape shapes[] = {{5, 4, KERNEL_POSITIVE},
                                   {30, 17, KERNEL_SPARSE},
                                   {101, 3, KERNEL_SPARSE},
                                   {2, 100, KERNEL_SPARSE},
                                   {97, 193, KERNEL_SPARSE}};
    static const int sizes[][2] = {{2203, 9}, {7, 1301}, {290, 131}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
            g_autoptr(WpImage) image =
                image_noise(sizes[i][0], sizes[i][1], common_format(i + s), s);
            check_at_edge(device, image, shapes[s], i + s / 2);
        }
    }
}

static void test_options_in_every_format(Device *device)
{
    static const struct {
        KernelKind kind;
        const char *options;
    } cases[] = {
        {KERNEL_RANK_ONE, "correlate=yes"},
        {KERNEL_RANK_ONE, "alpha=keep edge=zero"},
        {KERNEL_RANK_ONE, "offset=-0.25 space=perceptual"},
        {KERNEL_POSITIVE, "normalize=no"},
        {KERNEL_SIGNED, "offset=0.5 correlate=yes space=stored"},
    };
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (int channels = 1; channels <= 4; channels++) {
            WpFormat format = format_of(component, (channels + component) % 2, channels);
            g_autoptr(WpImage) image = image_noise(21, 14, format, channels);
            for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
                if (component != WP_HALF ||
                    cases[i].kind != KERNEL_POSITIVE) /* it would overflow */
                    check_methods(device, image, (Shape){4, 3, cases[i].kind}, cases[i].options);
        }
    }
}

static void test_normalize_and_alpha(Device *device)
{
    static const struct {
        const char *options;
        double color, alpha;
    } cases[] = {
        {"kernel=1,1 normalize=no", 0.5, 1},
        {"kernel=0.25,0.25 normalize=no", 0.25, 0.5},
        {"kernel=-1,-3", 0.25, 1},
        {"kernel=100,-99", 0.25, 1},
        {"kernel=101,-99", 0.25, 1},
        {"kernel=101,-99.5", 0.375, 1},
        {"kernel=1,-1 offset=0.5", 0.5, 1},
        {"kernel=1,-1 offset=0.5 alpha=blend", 0, 0},
        {"kernel=sharpen alpha=blend", 0.25, 1},
    };
    g_autoptr(WpImage) image = image_filled(5, 5, floats(4), (Color){{0.25, 0.25, 0.25, 1}});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *steps = g_strconcat("convolve ", cases[i].options, NULL);
        g_autoptr(WpImage) result = run_steps(device, steps, image);
        g_assert_cmpfloat_with_epsilon(sample_get(result, 2, 2).v[0], cases[i].color, 1e-6);
        g_assert_cmpfloat_with_epsilon(sample_get(result, 2, 2).v[3], cases[i].alpha, 1e-6);
    }
}

/* Equal terms all round the same way, which is the worst case for a long sum. */
static void test_long_sums_stay_accurate(Device *device)
{
    static const Shape shapes[] = {{4095, 1, KERNEL_EVEN},
                                   {1, 4095, KERNEL_EVEN},
                                   {96, 96, KERNEL_EVEN},
                                   {200, 199, KERNEL_EVEN}};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
        for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
            for (int channels = 1; channels <= 4; channels += 3) {
                Shape shape = shapes[s];
                g_autoptr(WpImage) image =
                    image_filled(shape.width / 2 + 1, shape.height / 2 + 1, floats(channels),
                                 (Color){{0.99, 0.7, 0.53, 1}});
                g_autofree char *steps = steps_of(shape, methods[m], "edge=clamp");
                g_autoptr(WpImage) result = run_steps(device, steps, image);
                for (int at = 0; at < image->width * image->height; at++) {
                    Color got = sample_get(result, at % image->width, at / image->width);
                    g_assert_cmpfloat_with_epsilon(got.v[0], 0.99, 1e-5 * 0.99);
                    g_assert_cmpfloat(got.v[3], ==, 1);
                }
            }
        }
    }
}

static void test_impulse_gives_the_kernel(Device *device)
{
    static const Shape shapes[] = {{3, 2, KERNEL_POSITIVE},
                                   {3, 2, KERNEL_RANK_ONE},
                                   {10, 10, KERNEL_SIGNED},
                                   {10, 10, KERNEL_RANK_ONE}};
    g_autoptr(WpImage) image = image_filled(40, 30, floats(1), (Color){{0}});
    sample_set(image, 20, 12, (Color){{1}});
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
        Shape shape = shapes[s];
        g_autofree char *kernel = kernel_text(shape.width, shape.height, shape.kind);
        g_auto(GStrv) cells = g_strsplit_set(kernel, ",;", -1);
        for (size_t m = 0; m < count_methods(shape); m++) {
            g_autofree char *steps = steps_of(shape, methods[m], "normalize=no");
            g_autoptr(WpImage) result = run_steps(device, steps, image);
            for (int at = 0; at < 40 * 30; at++) {
                int x = at % 40 - 20 + shape.width / 2, y = at / 40 - 12 + shape.height / 2;
                bool inside = x >= 0 && x < shape.width && y >= 0 && y < shape.height;
                double wanted = inside ? g_ascii_strtod(cells[y * shape.width + x], NULL) : 0;
                g_assert_cmpfloat_with_epsilon(sample_get(result, at % 40, at / 40).v[0], wanted,
                                               1e-3);
            }
        }
    }
}

static void check_wild_pixel(Device *device, Shape shape, const char *method, double unbounded,
                             int channels)
{
    enum { SIDE = 64, X = 30, Y = 20 };
    g_autoptr(WpImage) image = image_filled(SIDE, SIDE, floats(channels), (Color){{1, 1, 1, 1}});
    sample_set(image, X, Y, (Color){{unbounded, 1, 1, 1}});
    g_autofree char *steps = steps_of(shape, method, "edge=clamp");
    g_autoptr(WpImage) result = run_steps(device, steps, image);
    for (int at = 0; at < SIDE * SIDE; at++) {
        int x = at % SIDE - X + shape.width / 2, y = at / SIDE - Y + shape.height / 2;
        bool reached = x >= 0 && x < shape.width && y >= 0 && y < shape.height;
        Color got = sample_get(result, at % SIDE, at / SIDE);
        g_assert_cmpint(!(fabs(got.v[0] - 1) < 1e-5), ==, reached);
        if (channels > 1)
            g_assert_cmpfloat_with_epsilon(got.v[1] * got.v[3], 1, 1e-5);
    }
}

static void test_wild_values_stay_local(Device *device)
{
    static const Shape shapes[] = {{9, 9, KERNEL_RANK_ONE}, {14, 4, KERNEL_RANK_ONE}};
    static const double wilds[] = {NAN, INFINITY, -3e38, 2e30};
    for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++)
        for (size_t m = 0; m < G_N_ELEMENTS(methods); m++)
            for (size_t w = 0; w < G_N_ELEMENTS(wilds); w++)
                for (int channels = 1; channels <= 4; channels += 3)
                    check_wild_pixel(device, shapes[s], methods[m], wilds[w], channels);
}

static void test_identity_keeps_the_values(Device *device)
{
    g_autoptr(WpImage) ramp = image_noise(256, 256, format_of(WP_U16, WP_PERCEPTUAL, 1), 0);
    for (int i = 0; i <= G_MAXUINT16; i++)
        ((guint16 *)ramp->pixels)[i] = i;
    g_autoptr(WpImage) unbounded = image_noise(50, 40, floats(3), 1);
    for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
        g_autofree char *steps =
            g_strconcat("convolve kernel=0,0,0;0,1,0;0,0,0 method=", methods[m], NULL);
        g_autoptr(WpImage) result = run_steps(device, steps, ramp);
        g_assert_cmpint(result->format.component, ==, WP_U16);
        assert_same_pixels(result, ramp);
        check_problem(device, (Problem){unbounded, NULL, steps}, methods[m]);
    }
}

static void test_hidden_colour_does_not_bleed(Device *device)
{
    static const char *const recipes[] = {"convolve kernel=disc:20 method=direct",
                                          "convolve kernel=disc:20 method=fft",
                                          "convolve kernel=gaussian:8 method=separable"};
    const Color square = {{77 / 255.0, 140 / 255.0, 200 / 255.0, 1}};
    g_autoptr(WpImage) image = image_filled(128, 128, common_format(3), (Color){{1, 0, 0, 0}});
    image_fill_box(image, 48, 48, 32, 32, square);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) result = run_steps(device, recipes[i], image);
        g_assert_cmpfloat(sample_get(result, 44, 64).v[3], >, 0.1);
        for (int at = 0; at < 128 * 128; at++) {
            Color got = sample_get(result, at % 128, at / 128);
            for (int c = 0; c < 3 && got.v[3] > 0; c++)
                g_assert_cmpfloat_with_epsilon(got.v[c], square.v[c], 0.5 / 255);
        }
    }
}

static void test_small_selection(Device *device)
{
    g_autoptr(WpImage) image = image_noise(200, 150, floats(4), 1);
    g_autoptr(WpImage) selection = image_filled(200, 150, floats(1), (Color){{0}});
    image_fill_box(selection, 3, 60, 20, 20, (Color){{0.7}});
    for (size_t e = 0; e < G_N_ELEMENTS(edges); e++) {
        g_autofree char *options = g_strconcat("edge=", edges[e], NULL);
        g_autofree char *steps = steps_of((Shape){12, 6, KERNEL_POSITIVE}, "auto", options);
        check_problem(device, (Problem){image, selection, steps}, NULL);
    }
}

static void test_auto_avoids_the_slow_methods(Device *device)
{
    static const char *const cases[][2] = {{"convolve kernel=sharpen", "direct"},
                                           {"convolve kernel=gaussian:5", "separable"},
                                           {"convolve kernel=disc:400", "fft"}};
    g_autoptr(WpImage) image = image_filled(1500, 1000, floats(1), (Color){{0.5}});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WpResult) result = run_input(device, cases[i][0], (WpInput){.image = image});
        g_assert_cmpstr(result->findings->method, ==, cases[i][1]);
        g_assert_cmpfloat_with_epsilon(sample_get(result->image, 1499, 0).v[0], 0.5, 1e-5);
    }
}

static void test_largest_kernel(Device *device)
{
    g_autoptr(WpImage) image = image_filled(2100, 40, floats(1), (Color){{0}});
    image_fill_box(image, 0, 0, 1, 40, (Color){{1}});
    g_autoptr(WpImage) result = run_steps(device, "convolve kernel=disc:2047 edge=zero", image);
    double share = 40 / (G_PI * 2047 * 2047);
    for (int x = 0; x < 2100; x++)
        if (x < 2046 || x > 2047)
            g_assert_cmpfloat_with_epsilon(sample_get(result, x, 20).v[0], x < 2046 ? share : 0,
                                           1e-4 * share);
}

static void test_without_cufft(Device *device)
{
    g_setenv("WARPAINT_CUFFT", "/nonexistent/libcufft.so", TRUE);
    g_autoptr(WpImage) image = image_noise(700, 600, floats(1), 1);
    g_autofree char *steps = steps_of((Shape){801, 801, KERNEL_SPARSE}, "auto", "edge=clamp");
    check_problem(device, (Problem){image, NULL, steps}, "direct");

    g_autoptr(GError) error = NULL;
    g_autoptr(WpRecipe) forced =
        wp_recipe_parse("convolve kernel=disc:9 method=fft device=cuda", NULL);
    g_assert_null(wp_run(device->devices, forced, &(WpInput){.image = image}, NULL, &error));
    g_assert_true(g_str_has_prefix(error->message, "cuFFT does not load: /nonexistent"));

    g_autoptr(WpRecipe) any = wp_recipe_parse("convolve kernel=disc:9 method=fft", NULL);
    g_autoptr(WpResult) result =
        wp_run(device->devices, any, &(WpInput){.image = image}, NULL, NULL);
    g_assert_cmpstr(result->device, ==, "cpu");
    g_autofree char *info = wp_devices_describe(device->devices);
    g_assert_nonnull(strstr(info, "cuFFT does not load"));
    g_unsetenv("WARPAINT_CUFFT");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("every-shape-at-every-edge", test_every_shape_at_every_edge);
    add_test_on_each_device("every-small-side", test_every_small_side);
    add_test_on_each_device("separable-bytes", test_separable_bytes);
    add_test_on_each_device("every-short-tile", test_every_short_tile);
    add_test_on_each_device("tile-seams", test_tile_seams);
    add_test_on_each_device("options-in-every-format", test_options_in_every_format);
    add_test_on_each_device("normalize-and-alpha", test_normalize_and_alpha);
    add_test_on_each_device("long-sums", test_long_sums_stay_accurate);
    add_test_on_each_device("impulse", test_impulse_gives_the_kernel);
    add_test_on_each_device("wild-values", test_wild_values_stay_local);
    add_test_on_each_device("identity", test_identity_keeps_the_values);
    add_test_on_each_device("hidden-colour", test_hidden_colour_does_not_bleed);
    add_test_on_each_device("small-selection", test_small_selection);
    add_test_on_each_device("auto", test_auto_avoids_the_slow_methods);
    add_test_on_each_device("largest-kernel", test_largest_kernel);
    add_test_on_gpu("without-cufft", test_without_cufft);
    return g_test_run();
}
