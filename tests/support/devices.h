/* Running a test on every back end. */
#pragma once

#include "core/run/runner.h"
#include "layers.h"
#include "reference.h"

typedef struct {
    WpDevices *devices;
    const char *kind; /* "cpu" or "cuda" */
    const char *name; /* part of what the back end calls itself */
} Device;

typedef void DeviceTest(Device *device);

/* Adds /cpu-ISA/NAME for each instruction set of this processor, and /cuda/NAME. */
void add_test_on_each_device(const char *name, DeviceTest *test);
void add_test_on_gpu(const char *name, DeviceTest *test);

/* The same with only the best instruction set, where other tests compare those. */
void add_slow_test(const char *name, DeviceTest *test);

/* Adds /mock/NAME, on the stand-in of mock.h, and /cuda/NAME. */
void add_test_on_each_gpu(const char *name, DeviceTest *test);
void add_test_on_deferring_mock(const char *name, DeviceTest *test);

/* Of a file or folder of this build, wherever that has been moved. */
char *built_path(const char *name);

/* Skips the test, or fails it where WARPAINT_REQUIRE_GPU is set. */
void skip_without_gpu(const char *reason);

/* A real file that is not part of the project, under WARPAINT_TEST_DATA or else ../shared/data. If
 * it is missing, this skips the test and returns NULL. */
char *find_real_file(const char *name);

/* Of a photograph as PNG, which may be missing. */
const char *photo_path(void);

WpBackend *backend_of(Device *device);

/* Asserts that the steps succeed, and that `device` ran them. */
WpResult *run_input(Device *device, const char *steps, WpInput input);
WpImage *run_steps(Device *device, const char *steps, const WpImage *image);

/* On one thread of the plainest CPU kernels, for results that must be the same everywhere. */
WpResult *run_plainly(const char *steps, WpInput input);

/* Asserts an error that matches the glob `pattern`. */
void assert_steps_fail(const char *steps, const WpImage *image, const char *pattern);

/* Compares with the reference, and the first step's method with `method` unless that is NULL. */
void check_problem(Device *device, Problem problem, const char *method);
