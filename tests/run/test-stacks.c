/* Stacks of frames, and convolving in little memory. */
#include "core/backend/primitives/correlate-fft.h"
#include "tests/support/devices.h"
#include "tests/support/fields.h"
#include "tests/support/kernels.h"
#include "tests/support/watch.h"

static MemoryWatch *memory;

static struct {
    void (*run)(WpBackend *self, const WpTask *task);
    int fft_calls;
    WpFftPlan plan;
} watch;

static void watched_run(WpBackend *self, const WpTask *task)
{
    if (task->primitive == WP_PRIMITIVE_correlate_fft) {
        watch.fft_calls++;
        watch.plan = WP_ARGS(WpCorrelation, task).plan;
    }
    watch.run(self, task);
}

static void start_watching(Device *device)
{
    WpBackend *backend = backend_of(device);
    memory = watch_memory(backend);
    watch.run = backend->run;
    watch.fft_calls = 0;
    backend->run = watched_run;
}

static GPtrArray *run_batch(Device *device, const char *steps, const WpInput *inputs, int count)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strconcat(steps, " device=cuda", NULL);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    GPtrArray *results =
        wp_run_all(device->devices, recipe, (WpInputs){inputs, count, 1}, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(results->len, ==, count);
    return results;
}

static void check_batch(Device *device, const char *steps, const WpInput *inputs, int count)
{
    g_autoptr(GPtrArray) results = run_batch(device, steps, inputs, count);
    for (int i = 0; i < count; i++) {
        const WpResult *result = results->pdata[i];
        assert_matches_reference((Problem){inputs[i].image, inputs[i].selection, steps},
                                 result->image);
        g_assert_nonnull(result->findings->method);
    }
}

static GPtrArray *make_frames(int width, int height, WpFormat format, WpInput *inputs, int count)
{
    GPtrArray *images = g_ptr_array_new_with_free_func((GDestroyNotify)wp_image_free);
    for (int i = 0; i < count; i++) {
        g_ptr_array_add(images, image_noise(width, height, format, i));
        inputs[i] = (WpInput){.image = images->pdata[i]};
    }
    return images;
}

static void test_frames_stay_apart(Device *device)
{
    enum { FRAMES = 5 };
    static const char *const ways[] = {"method=direct", "method=fft edge=wrap",
                                       "method=separable edge=mirror",
                                       "method=fft offset=0.1 blur"};
    const WpFormat formats[] = {
        format_of(WP_FLOAT, WP_LINEAR, 1), format_of(WP_FLOAT, WP_LINEAR, 4),
        format_of(WP_U8, WP_PERCEPTUAL, 3), format_of(WP_U16, WP_LINEAR, 2)};
    g_autofree char *kernel = kernel_text(6, 15, KERNEL_RANK_ONE);
    for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
        WpInput inputs[FRAMES];
        g_autoptr(GPtrArray) images = make_frames(141, 37, formats[f], inputs, FRAMES);
        if (f == 0) /* each frame is held to its own largest value */
            image_fill_box(images->pdata[1], 0, 0, 141, 37, (Color){{1e9}});
        g_autoptr(GPtrArray) selections =
            make_frames(141, 37, format_of(WP_U8, WP_LINEAR, 1), (WpInput[FRAMES]){0}, FRAMES);
        for (int i = 0; f == 1 && i < FRAMES; i++)
            inputs[i].selection = selections->pdata[i];
        for (size_t w = 0; w < G_N_ELEMENTS(ways); w++) {
            g_autofree char *steps = g_strdup_printf("convolve kernel=%s %s", kernel, ways[w]);
            check_batch(device, steps, inputs, FRAMES);
        }
    }
}

static void test_like_frames_share_a_plan(Device *device)
{
    WpInput inputs[7];
    WpFormat gray = format_of(WP_FLOAT, WP_LINEAR, 1);
    g_autoptr(GPtrArray) small = make_frames(30, 20, gray, inputs, 3);
    g_autoptr(GPtrArray) large = make_frames(31, 20, gray, inputs + 3, 4);
    start_watching(device);
    check_batch(device, "convolve kernel=1,2;4,3 method=fft", inputs, 7);
    g_assert_cmpint(watch.fft_calls, ==, 2);
    g_assert_cmpint(watch.plan.frames, ==, 4);
    g_assert_cmpint(watch.plan.group, >=, 4);
}

static void test_nan_stays_in_its_frame(Device *device)
{
    WpInput inputs[3];
    g_autoptr(GPtrArray) images = make_frames(30, 20, format_of(WP_FLOAT, WP_LINEAR, 1), inputs, 3);
    sample_set(images->pdata[1], 10, 19, (Color){{NAN}});
    g_autoptr(GPtrArray) results =
        run_batch(device, "convolve kernel=disc:2 method=fft", inputs, 3);
    for (int i = 0; i < 3; i++) {
        int spoilt = 0;
        for (int at = 0; at < 30 * 20; at++)
            spoilt +=
                isnan(sample_get(((WpResult *)results->pdata[i])->image, at % 30, at / 30).v[0]) !=
                0;
        g_assert_cmpint(spoilt, ==, i == 1 ? 5 * 3 : 0);
    }
}

static void test_each_frame_has_its_stars(Device *device)
{
    g_auto(Field) first = field_new(90, 70, 0.1, 0.01, 1), second = field_new(90, 70, 0.5, 0.01, 2);
    field_add(&first, 20, 30, 3, 100);
    field_add(&second, 60, 10, 3, 100);
    WpInput inputs[] = {{.image = first.image}, {.image = second.image}};
    g_autoptr(GPtrArray) results = run_batch(device, "stars", inputs, 2);
    for (int i = 0; i < 2; i++) {
        const WpResult *result = results->pdata[i];
        const GArray *list = result->findings->list;
        g_assert_cmpuint(count_stars(list), ==, 1);
        g_assert_cmpuint(count_matches(i ? second.stars : first.stars, list, 0.2), ==, 1);
        g_assert_cmpint(sample_get(result->image, 26, 30).v[3] > 0.5, ==, i == 0);
        g_assert_cmpint(sample_get(result->image, 66, 10).v[3] > 0.5, ==, i == 1);
    }
}

static void test_stack_is_split_to_fit(Device *device)
{
    WpInput inputs[9];
    g_autoptr(GPtrArray) images =
        make_frames(300, 200, format_of(WP_FLOAT, WP_LINEAR, 1), inputs, 9);
    start_watching(device);
    check_batch(device, "convolve kernel=1,2;4,3 method=fft memory=2", inputs, 9);
    g_assert_cmpint(watch.plan.frames, <, 9);
    g_assert_cmpuint(memory->peak, <=, 2 << 20);
}

static void check_sparse(Device *device, int width, int height, int side, const char *options)
{
    g_autoptr(WpImage) image = image_noise(width, height, format_of(WP_FLOAT, WP_LINEAR, 1), 1);
    g_autofree char *kernel = kernel_text(side, side, KERNEL_SPARSE);
    g_autofree char *steps = g_strdup_printf("convolve method=fft %s kernel=%s", options, kernel);
    check_problem(device, (Problem){image, NULL, steps}, "fft");
}

static void test_little_memory_leaves_no_seams(Device *device)
{
    start_watching(device);
    check_sparse(device, 2003, 1999, 129, "memory=36"); /* the image and its result take 31 */
    g_assert_cmpint(wp_fft_pairs(watch.plan), >, 4 * watch.plan.group);
    for (int i = 0; i < 30; i++) {
        check_sparse(device, 100 + 23 * i, 20 + 5 * i, 5 + 4 * i, "memory=36 edge=mirror");
        g_assert_cmpuint(memory->used, ==, 0);
    }
    g_assert_cmpuint(memory->peak, <=, 36 << 20);
}

static void test_kernel_is_split_to_fit(Device *device)
{
    start_watching(device);
    check_sparse(device, 400, 300, 599, "memory=6");
    g_assert_cmpint(watch.fft_calls, >=, 4);
    g_assert_cmpuint(memory->peak, <=, 6 << 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_gpu("frames-stay-apart", test_frames_stay_apart);
    add_test_on_each_gpu("like-frames-share-a-plan", test_like_frames_share_a_plan);
    add_test_on_each_gpu("nan-stays-in-its-frame", test_nan_stays_in_its_frame);
    add_test_on_each_gpu("each-frame-has-its-stars", test_each_frame_has_its_stars);
    add_test_on_each_gpu("stack-is-split-to-fit", test_stack_is_split_to_fit);
    add_test_on_each_gpu("little-memory", test_little_memory_leaves_no_seams);
    add_test_on_each_gpu("kernel-is-split-to-fit", test_kernel_is_split_to_fit);
    return g_test_run();
}
