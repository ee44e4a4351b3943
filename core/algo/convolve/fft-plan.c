#include "fft-plan.h"

/* A tile must yield a quarter of a kernel's side. Below that it is better to split the kernel. */
enum { LEAST_YIELD = 4 };

static bool yields_enough(int length, int taps, int image)
{
    return length - taps + 1 >= MIN(image, wp_divide_up(taps, LEAST_YIELD));
}

static size_t pair_bytes(WpFftPlan plan)
{
    return wp_fft_cells(plan) * plan.planes * 2 * sizeof(float);
}

/* How many pairs fit beside the kernel's spectrum, and the kernel itself before its transform. */
static size_t pairs_that_fit(const WpFftTraits *traits, WpFftPlan plan, size_t memory)
{
    size_t fixed = wp_fft_cells(plan) * 3 * sizeof(float) + plan.frames * sizeof(int);
    return memory > fixed ? (memory - fixed) / (traits->copies * pair_bytes(plan)) : 0;
}

/* The groups are equal, since a library's plan serves one size. */
static int choose_group(const WpFftTraits *traits, WpFftPlan plan, size_t memory)
{
    size_t worthwhile = MAX(1, traits->group_bytes / pair_bytes(plan));
    int pairs = wp_fft_pairs(plan);
    int most = (int)MIN(pairs_that_fit(traits, plan, memory), worthwhile);
    return most > 1 && pairs > most ? wp_divide_up(pairs, wp_divide_up(pairs, most))
                                    : MIN(pairs, most);
}

static double cell_cost(const WpFftTraits *traits, int planes, WpFftLength x, WpFftLength y)
{
    bool is_one_pass = planes == 1 && x.length == y.length && x.length == traits->one_pass.length;
    return is_one_pass ? traits->one_pass.cost : 2 * (x.cost + y.cost) + traits->other_cost;
}

double wp_fft_plan(const WpFftTraits *traits, const WpView *stack, int frames, int kernel_width,
                   int kernel_height, size_t memory, WpFftPlan *plan)
{
    int width = stack->width, height = stack->height / frames;
    int planes = wp_format_lanes(stack->format) == 1 ? 1 : 3 + stack->format.has_alpha;
    double least = INFINITY;
    for (const WpFftLength *x = traits->across; x->length; x++) {
        for (const WpFftLength *y = traits->down; y->length; y++) {
            if (!yields_enough(x->length, kernel_width, width) ||
                !yields_enough(y->length, kernel_height, height))
                continue;
            WpFftPlan tried = {.width = x->length,
                               .height = y->length,
                               .step_x = x->length - kernel_width + 1,
                               .step_y = y->length - kernel_height + 1,
                               .frames = frames,
                               .planes = planes};
            tried.columns = wp_divide_up(width, tried.step_x);
            tried.rows = wp_divide_up(height, tried.step_y);
            if ((double)tried.columns * tried.rows * frames > G_MAXINT / 2)
                continue;

            /* The kernel's spectrum is half as much work as a plane. */
            double transforms = (double)wp_fft_pairs(tried) * planes + 0.5;
            double cost =
                transforms * (double)wp_fft_cells(tried) * cell_cost(traits, planes, *x, *y);
            if (cost < least && pairs_that_fit(traits, tried, memory) > 0) {
                least = cost;
                *plan = tried;
            }
        }
    }
    if (isfinite(least))
        plan->group = choose_group(traits, *plan, memory);
    return least;
}
