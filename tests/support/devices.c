#include "devices.h"

#include "core/backend/cpu/cpu.h"
#include "mock.h"

#define USUAL_PHOTO "/usr/lib/python3/dist-packages/skimage/data/astronaut.png"

enum { GPU = -1, DEFERRING_MOCK = -2, TEST_THREADS = 3 };

typedef struct {
    DeviceTest *test;
    int kernel_rank; /* or one of the two above */
} Entry;

char *built_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_build_filename("../..", name, NULL);
    return g_canonicalize_filename(path, program);
}

void skip_without_gpu(const char *reason)
{
    if (g_getenv("WARPAINT_REQUIRE_GPU"))
        g_test_fail_printf("WARPAINT_REQUIRE_GPU is set. %s", reason);
    else
        g_test_skip(reason);
}

char *find_real_file(const char *name)
{
    const char *folder = g_getenv("WARPAINT_TEST_DATA");
    g_autofree char *path = g_build_filename(folder ? folder : "../shared/data", name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_canonicalize_filename(path, NULL);
    g_test_skip_printf("There is no %s", path);
    return NULL;
}

const char *photo_path(void)
{
    return g_getenv("WARPAINT_TEST_PHOTO") ? g_getenv("WARPAINT_TEST_PHOTO") : USUAL_PHOTO;
}

WpBackend *backend_of(Device *device)
{
    return g_str_equal(device->kind, "cpu") ? wp_devices_cpu(device->devices)
                                            : wp_devices_gpu(device->devices, 0, NULL);
}

static void *(*real_alloc)(WpBackend *self, size_t bytes);

/* All ones is a NaN, so a pixel that nothing wrote cannot pass for a result. */
static void *poisoned_alloc(WpBackend *self, size_t bytes)
{
    void *pixels = real_alloc(self, bytes);
    if (pixels && self->uses_host_memory) {
        memset(pixels, 0xff, bytes);
    } else if (pixels) {
        g_autofree void *poison = memset(g_malloc(bytes), 0xff, bytes);
        WpView all = {pixels, (int)bytes, 1, format_of(WP_U8, WP_LINEAR, 1), WP_LINEAR, false};
        self->upload(self, poison, &all);
    }
    return pixels;
}

static void run_entry(const void *data)
{
    const Entry *entry = data;
    g_autofree char *folder = built_path("cuda");
    g_autoptr(WpDevices) devices = wp_devices_new(folder);
    g_autoptr(GError) error = NULL;
    Device device = {devices, "cuda", "NVIDIA"};
    WpBackend *backend = NULL;

    if (entry->kernel_rank == GPU) {
        backend = wp_devices_gpu(devices, 0, &error);
        if (error) {
            skip_without_gpu(error->message);
            return;
        }
    } else {
        const WpCpuKernels *kernels = wp_cpu_kernels(entry->kernel_rank);
        backend = wp_cpu_new(kernels, TEST_THREADS);
        wp_devices_set_cpu(devices, backend);
        device = (Device){devices, "cpu", kernels->name};
    }
    real_alloc = backend->alloc;
    backend->alloc = poisoned_alloc;
    entry->test(&device);
}

static void add_entry(const char *prefix, const char *name, Entry entry)
{
    g_autofree char *path = g_strdup_printf("/%s/%s", prefix, name);
    g_test_add_data_func_full(path, g_memdup2(&entry, sizeof entry), run_entry, g_free);
}

void add_test_on_gpu(const char *name, DeviceTest *test)
{
    add_entry("cuda", name, (Entry){test, GPU});
}

static void run_on_mock(const void *data)
{
    const Entry *entry = data;
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    wp_devices_set_gpu(devices, 0,
                       entry->kernel_rank == GPU ? mock_gpu_new() : mock_gpu_new_deferring());
    entry->test(&(Device){devices, "cuda", "mock"});
}

static void add_mock_entry(const char *prefix, const char *name, Entry entry)
{
    g_autofree char *path = g_strdup_printf("/%s/%s", prefix, name);
    g_test_add_data_func_full(path, g_memdup2(&entry, sizeof entry), run_on_mock, g_free);
}

void add_test_on_each_gpu(const char *name, DeviceTest *test)
{
    add_mock_entry("mock", name, (Entry){test, GPU});
    add_test_on_gpu(name, test);
}

void add_test_on_deferring_mock(const char *name, DeviceTest *test)
{
    add_mock_entry("deferring-mock", name, (Entry){test, DEFERRING_MOCK});
}

void add_slow_test(const char *name, DeviceTest *test)
{
    add_entry("cpu", name, (Entry){test, 0});
    add_test_on_gpu(name, test);
}

void add_test_on_each_device(const char *name, DeviceTest *test)
{
    for (int rank = 0; wp_cpu_kernels(rank); rank++) {
        g_autofree char *prefix = g_strconcat("cpu-", wp_cpu_kernels(rank)->name, NULL);
        add_entry(prefix, name, (Entry){test, rank});
    }
    add_test_on_gpu(name, test);
}

WpResult *run_input(Device *device, const char *steps, WpInput input)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strdup_printf("%s device=%s", steps, device->kind);
    g_autoptr(WpRecipe) recipe = prepare_steps(text, &error);
    g_assert_no_error(error);
    WpResult *result = wp_run(device->devices, recipe, &input, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(result->device, ==, device->kind);
    g_assert_nonnull(strstr(result->device_name, device->name));
    return result;
}

WpResult *run_plainly(const char *steps, WpInput input)
{
    int rank = 0;
    while (wp_cpu_kernels(rank + 1))
        rank++;
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    wp_devices_set_cpu(devices, wp_cpu_new(wp_cpu_kernels(rank), 1));
    return run_input(&(Device){devices, "cpu", wp_cpu_kernels(rank)->name}, steps, input);
}

void assert_steps_fail(const char *steps, const WpImage *image, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(WpRecipe) recipe = prepare_steps(steps, &error);
    g_assert_null(recipe ? wp_run(devices, recipe, &(WpInput){.image = image}, NULL, &error)
                         : NULL);
    g_assert_error(error, WP_ERROR, WP_ERROR_INPUT);
    if (!g_pattern_match_simple(pattern, error->message))
        g_error("%s: \"%s\" is not \"%s\"", steps, error->message, pattern);
}

WpImage *run_steps(Device *device, const char *steps, const WpImage *image)
{
    g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = image});
    return g_steal_pointer(&result->image);
}

void check_problem(Device *device, Problem problem, const char *method)
{
    WpInput input = {.image = problem.image, .selection = problem.selection};
    g_autoptr(WpResult) result = run_input(device, problem.steps, input);
    if (method)
        g_assert_cmpstr(result->findings->method, ==, method);
    assert_matches_reference(problem, result->image);
}
