/* How much of a machine and of a card Warpaint takes. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for sched_getcpu() */
#define _GNU_SOURCE

#include <sched.h>

#include "core/backend/cpu/cpu.h"
#include "core/base/cgroup.h"
#include "core/base/processors.h"
#include "cuda/runtime/card.h"
#include "tests/support/devices.h"

static char *root; /* of a made-up system */

static void remove_root(void)
{
    g_spawn_sync(NULL, (char *[]){"rm", "-r", root, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    g_free(root);
}

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void assert_limits(double bytes, double processors)
{
    g_assert_cmpfloat(wp_cgroup_bytes(root), ==, bytes);
    g_assert_cmpfloat(wp_cgroup_processors(root), ==, processors);
}

static void test_systemd_group(void)
{
    root = g_dir_make_tmp(NULL, NULL);
    assert_limits(INFINITY, INFINITY);
    put("proc/self/cgroup", "0::/user.slice/scans: March.service\n");
    put("sys/fs/cgroup/user.slice/scans: March.service/memory.max", "max\n");
    put("sys/fs/cgroup/user.slice/scans: March.service/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/other.slice/memory.max", "1000\n");
    assert_limits(INFINITY, INFINITY);
    put("sys/fs/cgroup/memory.max", "9000000000\n");
    assert_limits(9e9, INFINITY);
    put("sys/fs/cgroup/user.slice/memory.max", "8000000000\n");
    put("sys/fs/cgroup/user.slice/cpu.max", "400000 100000\n");
    put("sys/fs/cgroup/user.slice/scans: March.service/cpu.max", "250000 100000\n");
    assert_limits(8e9, 2.5);
    remove_root();
}

static void test_slurm_group_of_version_1(void)
{
    root = g_dir_make_tmp(NULL, NULL);
    put("proc/self/cgroup",
        "7:cpuset:/slurm\n5:cpu,cpuacct:/slurm/job_7\n3:memory:/slurm/job_7/step_0\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "4000000000\n");
    put("sys/fs/cgroup/cpu,cpuacct/slurm/job_7/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/slurm/job_7/cpu.cfs_quota_us", "-1\n");
    assert_limits(4e9, INFINITY);
    put("sys/fs/cgroup/cpu,cpuacct/slurm/job_7/cpu.cfs_quota_us", "300000\n");
    assert_limits(4e9, 3);
    remove_root();
}

static void test_affinity(void)
{
    cpu_set_t before, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_no_errno(sched_getaffinity(0, sizeof before, &before));
    g_assert_no_errno(sched_setaffinity(0, sizeof one, &one));
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_assert_cmpint(wp_cpu_threads(wp_devices_cpu(devices)), ==, 1);
    g_assert_no_errno(sched_setaffinity(0, sizeof before, &before));
}

static guint count_threads(void)
{
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    guint count = 0;
    while (g_dir_read_name(tasks))
        count++;
    return count;
}

static void test_threads_option(void)
{
    static const struct {
        const char *steps, *name;
        guint helpers;
    } cases[] = {{"blur threads=1", "1 thread)", 0},
                 {"blur threads=3", "3 threads", 2},
                 {"blur threads=99", "5 threads", 4},
                 {"blur", "5 threads", 4}};
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    wp_devices_set_cpu(devices, wp_cpu_new(wp_cpu_best_kernels(), 5));
    g_autoptr(WpImage) image = image_noise(900, 1500, srgb8(4), 1);
    guint before = count_threads();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        wp_image_free(run_steps(&(Device){devices, "cpu", cases[i].name}, cases[i].steps, image));
        g_assert_cmpuint(count_threads(), ==, before + cases[i].helpers);
    }
    assert_steps_fail("blur threads=0", image, "threads=0: *");
}

static void test_cards(void)
{
    g_assert_false(wp_card_has_tensor_cores("NVIDIA GeForce GTX 1660 SUPER", 75));
    g_assert_false(wp_card_has_tensor_cores("NVIDIA GeForce MX450", 75));
    g_assert_false(wp_card_has_tensor_cores("NVIDIA T400 4GB", 75));
    g_assert_true(wp_card_has_tensor_cores("NVIDIA GeForce RTX 2060", 75));
    g_assert_true(wp_card_has_tensor_cores("Tesla T4", 75));
    g_assert_true(wp_card_has_tensor_cores("NVIDIA A100-SXM4-40GB", 80));
    g_assert_cmpint(wp_card_units_a_multiprocessor(80), ==, 64);
    g_assert_cmpint(wp_card_units_a_multiprocessor(86), ==, 128);
    g_assert_cmpuint(wp_card_margin((size_t)2 << 30), ==, 256 << 20);
    g_assert_cmpuint(wp_card_margin((size_t)24 << 30), ==, 512 << 20);
}

/* That much is free, but it is the desktop's. */
static void test_margin_is_refused(Device *device)
{
    WpBackend *gpu = backend_of(device);
    g_assert_null(gpu->alloc(gpu, gpu->spare_memory(gpu) + (128 << 20)));
    g_autoptr(GError) error = NULL;
    g_assert_false(wp_backend_finish(gpu, &error));
    g_assert_error(error, WP_ERROR, WP_ERROR_MEMORY);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/limits/threads-option", test_threads_option);
    g_test_add_func("/limits/systemd-group", test_systemd_group);
    g_test_add_func("/limits/slurm-group-of-version-1", test_slurm_group_of_version_1);
    g_test_add_func("/limits/affinity", test_affinity);
    g_test_add_func("/limits/cards", test_cards);
    if (g_test_slow()) /* it needs the card to itself */
        add_test_on_gpu("margin-is-refused", test_margin_is_refused);
    return g_test_run();
}
