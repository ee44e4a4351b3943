#include <dlfcn.h>
#include <glib/gi18n-lib.h>

#include "cufft.cuh"

namespace wp
{

// The few calls are declared here, so that building needs no cuFFT either.
struct Cufft {
    static constexpr int SUCCESS = 0, OUT_OF_MEMORY = 2, COMPLEX_TO_COMPLEX = 0x29;
    static constexpr int PLANS = 8; // kept, because making one takes milliseconds

    int (*get_version)(int *version);
    int (*create)(int *plan);
    int (*destroy)(int plan);
    int (*set_auto_allocation)(int plan, int on);
    int (*set_stream)(int plan, cudaStream_t stream);
    int (*set_work_area)(int plan, void *area);
    int (*make_plan_many)(int plan, int rank, int *sides, int *in_sides, int in_stride,
                          int in_distance, int *out_sides, int out_stride, int out_distance,
                          int type, int count, size_t *work_bytes);
    int (*execute)(int plan, float2 *in, float2 *out, int sign);

    GError *missing;

    struct Plan {
        int width, height, count;
        int handle;
        size_t work_bytes;
    } plans[PLANS]; // the last used first
    int plan_count;
};

namespace
{

template <class Function>
bool bind(void *library, const char *name, Function &function)
{
    function = reinterpret_cast<Function>(dlsym(library, name));
    return function != nullptr;
}

// It is never closed, since it leaves exit handlers behind.
void open(Cufft &cufft)
{
    const char *name = g_getenv("WARPAINT_CUFFT");
    if (!name || !*name)
        name = CUDART_VERSION >= 13000 ? "libcufft.so.12" : "libcufft.so.11";
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library || !bind(library, "cufftGetVersion", cufft.get_version) ||
        !bind(library, "cufftCreate", cufft.create) ||
        !bind(library, "cufftDestroy", cufft.destroy) ||
        !bind(library, "cufftSetAutoAllocation", cufft.set_auto_allocation) ||
        !bind(library, "cufftSetStream", cufft.set_stream) ||
        !bind(library, "cufftSetWorkArea", cufft.set_work_area) ||
        !bind(library, "cufftMakePlanMany", cufft.make_plan_many) ||
        !bind(library, "cufftExecC2C", cufft.execute))
        g_set_error(&cufft.missing, WP_ERROR, WP_ERROR_DEVICE, _("cuFFT does not load: %s"),
                    dlerror());
}

bool check(Gpu &gpu, int status)
{
    if (status != Cufft::SUCCESS && !gpu.error) {
        bool memory = status == Cufft::OUT_OF_MEMORY;
        cudaGetLastError(); // or the next launch would take the blame
        g_set_error(&gpu.error, WP_ERROR, memory ? WP_ERROR_MEMORY : WP_ERROR_DEVICE,
                    memory ? _("cuFFT is out of memory on %s (error %d)")
                           : _("cuFFT failed on %s with error %d"),
                    gpu.name, status);
    }
    return !gpu.error;
}

bool make_plan(Gpu &gpu, Cufft::Plan &plan)
{
    Cufft &cufft = *gpu.cufft;
    int sides[] = {plan.height, plan.width}, rank = plan.height > 1 ? 2 : 1;
    if (!check(gpu, cufft.create(&plan.handle)))
        return false;
    if (check(gpu, cufft.set_auto_allocation(plan.handle, 0)) &&
        check(gpu,
              cufft.make_plan_many(plan.handle, rank, sides + 2 - rank, nullptr, 1, 0, nullptr, 1,
                                   0, Cufft::COMPLEX_TO_COMPLEX, plan.count, &plan.work_bytes)) &&
        check(gpu, cufft.set_stream(plan.handle, gpu.stream)))
        return true;
    cufft.destroy(plan.handle);
    return false;
}

const Cufft::Plan *find_plan(Gpu &gpu, int width, int height, int count)
{
    Cufft &cufft = *gpu.cufft;
    Cufft::Plan *plan =
        std::find_if(cufft.plans, cufft.plans + cufft.plan_count, [&](const Cufft::Plan &kept) {
            return kept.width == width && kept.height == height && kept.count == count;
        });
    if (plan == cufft.plans + cufft.plan_count) {
        if (cufft.plan_count == Cufft::PLANS) {
            gpu.wait(&gpu); // the oldest may still be running
            plan = &cufft.plans[--cufft.plan_count];
            cufft.destroy(plan->handle);
        }
        *plan = {width, height, count, 0, 0};
        if (!gpu.ready() || !make_plan(gpu, *plan))
            return nullptr;
        cufft.plan_count++;
    }
    std::rotate(cufft.plans, plan, plan + 1);
    return cufft.plans;
}

} // namespace

bool start_fft(WpBackend *self, GError **error)
{
    Gpu &gpu = gpu_of(self);
    if (!gpu.cufft)
        open(*(gpu.cufft = g_new0(Cufft, 1)));
    if (gpu.cufft->missing)
        g_propagate_error(error, g_error_copy(gpu.cufft->missing));
    return !gpu.cufft->missing;
}

CufftState cufft_state(const Gpu &gpu)
{
    return !gpu.cufft           ? CufftState::UNTRIED
           : gpu.cufft->missing ? CufftState::MISSING
                                : CufftState::OPEN;
}

void transform(Gpu &gpu, float2 *tiles, int width, int height, int count, bool inverse)
{
    const Cufft::Plan *plan = gpu.ready() ? find_plan(gpu, width, height, count) : nullptr;
    if (!plan)
        return;
    constexpr int ROW_FLOATS = 1024;
    Scratch work(gpu, ROW_FLOATS,
                 static_cast<int>(plan->work_bytes / sizeof(float) / ROW_FLOATS) + 1);
    if (gpu.ready() && check(gpu, gpu.cufft->set_work_area(plan->handle, work.view.pixels)))
        check(gpu, gpu.cufft->execute(plan->handle, tiles, tiles, inverse ? 1 : -1));
    gpu.pace(static_cast<size_t>(width) * height * count, 0);
}

void close_cufft(Gpu &gpu)
{
    if (!gpu.cufft)
        return;
    for (int i = 0; i < gpu.cufft->plan_count; i++)
        gpu.cufft->destroy(gpu.cufft->plans[i].handle);
    g_clear_error(&gpu.cufft->missing);
    g_free(gpu.cufft);
}

void describe_cufft(GString *text)
{
    Cufft cufft = {};
    open(cufft);
    int version = 0;
    if (cufft.missing)
        g_string_append_printf(text, "%s\n", cufft.missing->message);
    else if (cufft.get_version(&version) == Cufft::SUCCESS)
        g_string_append_printf(text, "cuFFT: %d.%d\n", version / 1000, version % 1000 / 100);
    g_clear_error(&cufft.missing);
}

} // namespace wp
