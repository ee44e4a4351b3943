/* The skew of text, from projection profiles of its strokes. */
#include "core/algo/quantile.h"
#include "core/backend/primitives/measure-strokes.h"
#include "core/backend/primitives/shear-profiles.h"
#include "tilt.h"

/* Cells are this much longer than high, or the second where steep text would smear in those. A
 * square image has about GRID_LINES lines of them. */
enum { ASPECT = 8, STEEP_ASPECT = 2, GRID_LINES = 1200, PIXELS_A_STEP = 2400, LEAST_CELLS = 8 };

/* Parts of the page go alone at first, since columns need not share their lines. A part's peak is
 * wider too, so the steps can be. */
enum { COARSE_GROUPS = 6, MIDDLE_CUTS = 3, MIDDLE_SLOPES = 13, FINE_SLOPES = 13, GUIDE_GROUPS = 8 };
#define COARSE_STEP 0.008 /* as tangents */
#define MIDDLE_STEP 0.002
#define FINE_SHIFT 0.7     /* in lines, from one side to the other */
#define FINE_AGREEMENT 1.8 /* in such shifts */
#define COHERENT 0.5       /* of the energy that parts in step would give */
enum { PEAK_REACH = 6 };
#define LEVEL_SHARE 0.1

/* What makes it text: its peak beside the best at another slope, and stretches of baseline. */
#define ENOUGH_CONTRAST 2.5
#define ENOUGH_BASELINES 5.0
#define SMEARING 5.0 /* the most that long cells take from the contrast */

/* An edge of a profile is a baseline from this share of the strong ones, and from a full edge in
 * this share of the group. */
#define BASELINE_SHARE 0.35
#define LEAST_BASELINE 0.02
enum { BASELINE_REACH = 3 };

typedef struct {
    WpBackend *backend;
    WpStrokeGrid grid; /* has no cells where the image is too small */
    WpBuffer cells;
    int aspect;
} Page;

static void page_clear(Page *page)
{
    wp_buffer_clear(&page->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

/* Slopes are tangents here. Returns the energies in host memory, and after them any profiles. */
static float *project(const Page *page, WpShear *shear, double middle, double step,
                      bool has_profiles)
{
    const WpStrokeGrid *grid = &page->grid;
    double reach = step * (shear->slopes - 1) / 2;
    shear->cells = grid->cells;
    shear->strips = grid->strips;
    shear->lines = grid->lines;
    shear->first_slope = (float)(page->aspect * (middle - reach));
    shear->slope_step = (float)(page->aspect * step);
    shear->margin = (int)ceil(page->aspect * (fabs(middle) + reach) *
                              wp_divide_up(grid->strips, shear->groups) / 2);
    int count = shear->slopes * shear->groups;
    int floats = count * (1 + has_profiles * wp_shear_length(shear));
    g_auto(WpBuffer) there = wp_buffer_new_floats(page->backend, floats, 1);
    shear->energies = there.view.pixels;
    shear->profiles = has_profiles && shear->energies ? shear->energies + count : NULL;
    wp_shear_profiles(page->backend, shear);
    float *here = g_new0(float, floats);
    wp_backend_read(page->backend, &there.view, here);
    return here;
}

/* The energy of the whole page at each of `count` slopes. */
static float *sweep(const Page *page, int groups, double middle, double step, int count)
{
    g_autofree float *energies =
        project(page, &(WpShear){.groups = groups, .slopes = count}, middle, step, false);
    float *totals = g_new0(float, count);
    for (int i = 0; i < count * groups; i++)
        totals[i / groups] += energies[i];
    return totals;
}

/* In steps from the middle, by a parabola through the highest three. */
static double find_peak(const float *totals, int count)
{
    int best = count / 2;
    for (int i = 0; i < count; i++)
        best = totals[i] > totals[best] ? i : best;
    double offset = best - (count - 1) / 2.0;
    if (best == 0 || best == count - 1)
        return offset;
    double bend = 2.0 * totals[best] - totals[best - 1] - totals[best + 1];
    return offset + (bend > 0 ? (totals[best + 1] - totals[best - 1]) / (2 * bend) : 0);
}

/* How steeply the peak falls, beside how far any rival rises again and the level that all slopes
 * have. */
static double measure_contrast(float *totals, int count, int peak)
{
    double shoulder = 0, rival = 0;
    for (int way = -1; way <= 1; way += 2) {
        double lowest = totals[peak];
        for (int i = peak; i >= 0 && i < count; i += way) {
            lowest = fmin(lowest, totals[i]);
            if (abs(i - peak) > PEAK_REACH)
                rival = fmax(rival, totals[i] - lowest);
            else if (abs(i - peak) == PEAK_REACH)
                shoulder = fmax(shoulder, totals[i]);
        }
    }
    double height = totals[peak] - shoulder;
    return height / (rival + LEVEL_SHARE * wp_quantile(totals, count, 0.5) + FLT_MIN);
}

static float highest_of(const float *totals, int count)
{
    float highest = 0;
    for (int i = 0; i < count; i++)
        highest = MAX(highest, totals[i]);
    return highest;
}

/* The whole width is surest, but it also peaks where one column's lines meet the next one's at
 * another height. So it counts only if the parts add up in it, or peak there too. Those are cut in
 * several ways, since any one may straddle two columns. */
static double refine(const Page *page, int groups, double slope)
{
    float parts[MIDDLE_SLOPES] = {0};
    int cuts = MIN(groups, MIDDLE_CUTS);
    for (int count = groups - cuts + 1; count <= groups; count++) {
        g_autofree float *totals = sweep(page, count, slope, MIDDLE_STEP, MIDDLE_SLOPES);
        for (int i = 0; i < MIDDLE_SLOPES; i++)
            parts[i] += totals[i] * (float)count / (float)cuts;
    }
    slope += find_peak(parts, MIDDLE_SLOPES) * MIDDLE_STEP;
    double step = FINE_SHIFT / (page->aspect * page->grid.strips);
    g_autofree float *whole = sweep(page, 1, slope, step, FINE_SLOPES);
    double peak = find_peak(whole, FINE_SLOPES);
    bool adds_up = highest_of(whole, FINE_SLOPES) >= COHERENT * highest_of(parts, MIDDLE_SLOPES);
    return slope + (adds_up || fabs(peak) <= FINE_AGREEMENT ? peak * step : 0);
}

static WpLine place_baseline(const WpStrokeGrid *grid, const WpShear *shear, int group, int y,
                             double slope)
{
    double high = MIN(grid->cell.x, grid->cell.y), wide = MAX(grid->cell.x, grid->cell.y);
    double from = wp_shear_first_strip(shear, group) * wide - 0.5;
    double to = wp_shear_first_strip(shear, group + 1) * wide - 0.5;
    double middle = (y - shear->margin + 0.5) * high - 0.5, rise = slope * (to - from) / 2;
    return grid->is_sideways ? (WpLine){.x1 = middle - rise, from, middle + rise, to}
                             : (WpLine){.x1 = from, middle - rise, to, middle + rise};
}

static bool is_lowest_around(const float *profile, int length, int y)
{
    for (int other = MAX(y - BASELINE_REACH, 0); other <= MIN(y + BASELINE_REACH, length - 1);
         other++)
        if (profile[other] < profile[y] || (other < y && profile[other] == profile[y]))
            return false;
    return true;
}

/* Where the strokes end, group by group. */
static void list_baselines(const Page *page, double slope, GArray *lines)
{
    WpShear shear = {.groups = GUIDE_GROUPS, .slopes = 1};
    g_autofree float *found = project(page, &shear, slope, 0, true);
    const float *profiles = found + GUIDE_GROUPS;
    int length = wp_shear_length(&shear);
    float steepest = 0;
    for (int i = 0; i < GUIDE_GROUPS * length; i++)
        steepest = MAX(steepest, -profiles[i]);
    double least = fmax(BASELINE_SHARE * steepest, LEAST_BASELINE * shear.strips / GUIDE_GROUPS);
    for (int group = 0; group < GUIDE_GROUPS; group++, profiles += length) {
        for (int y = 0; y < length; y++) {
            if (-profiles[y] < least || !is_lowest_around(profiles, length, y))
                continue;
            WpLine line = place_baseline(&page->grid, &shear, group, y, slope);
            g_array_append_val(lines, line);
        }
    }
}

static Page page_new(WpBackend *backend, WpLevels levels, int aspect, bool is_sideways)
{
    WpView image = levels.image;
    double side = sqrt((double)image.width * image.height);
    int step = (int)MAX(1, round(side / PIXELS_A_STEP));
    int high = step * (int)MAX(1, round(side / step / GRID_LINES)), wide = aspect * high;
    WpPoint size =
        is_sideways ? (WpPoint){image.height, image.width} : (WpPoint){image.width, image.height};
    WpStrokeGrid grid = {levels,        is_sideways ? (WpPoint){high, wide} : (WpPoint){wide, high},
                         step,          is_sideways,
                         size.x / wide, size.y / high,
                         NULL};
    Page page = {backend, grid, .aspect = aspect};
    if (MIN(grid.strips, grid.lines) < LEAST_CELLS)
        return page;
    page.cells = wp_buffer_new_floats(backend, grid.lines, grid.strips);
    page.grid.cells = page.cells.view.pixels;
    wp_measure_strokes(backend, &page.grid);
    return page;
}

/* A small image has few strips, and so blunt peaks. */
static int count_groups(const Page *page)
{
    return CLAMP(page->grid.strips * page->aspect / (2 * LEAST_CELLS * ASPECT), 1, COARSE_GROUPS);
}

/* Returns the contrast. */
static double search(const Page *page, double range, double *slope)
{
    int count = 2 * (int)ceil(tan(range * G_PI / 180) / COARSE_STEP) + 1;
    g_autofree float *totals = sweep(page, count_groups(page), 0, COARSE_STEP, count);
    double peak = find_peak(totals, count);
    int index = count / 2 + (int)lround(peak);
    *slope = peak * COARSE_STEP;
    return index > 0 && index < count - 1 ? measure_contrast(totals, count, index) : 0;
}

static WpTilt measure(WpBackend *backend, WpLevels levels, double range, bool is_sideways)
{
    WpTilt tilt = wp_tilt_new("text");
    g_auto(Page) page = page_new(backend, levels, ASPECT, is_sideways);
    if (!page.grid.cells)
        return tilt;
    double slope = 0, contrast = search(&page, range, &slope);
    if (fabs(slope) * ASPECT > 1 && contrast >= ENOUGH_CONTRAST / SMEARING) {
        page_clear(&page);
        page = page_new(backend, levels, STEEP_ASPECT, is_sideways);
        if (wp_confidence(contrast, ENOUGH_CONTRAST) < WP_CERTAIN)
            contrast = search(&page, range, &slope);
    }
    slope = refine(&page, count_groups(&page), slope);

    list_baselines(&page, slope, tilt.lines);
    tilt.skew = atan(is_sideways ? -slope : slope) * 180 / G_PI;
    tilt.confidence = fmin(wp_confidence(contrast, ENOUGH_CONTRAST),
                           wp_confidence(tilt.lines->len, ENOUGH_BASELINES));
    return tilt;
}

WpTilt wp_tilt_of_text(WpBackend *backend, WpView image, double range)
{
    g_auto(WpBuffer) curve = {0};
    WpLevels levels = wp_levels_of(backend, wp_view_in(image, WP_PERCEPTUAL), &curve);
    WpProgress whole = backend->progress;
    backend->progress = wp_progress_turn(whole, 0, 2);
    WpTilt tilt = measure(backend, levels, range, false);
    backend->progress = wp_progress_turn(whole, 1, 2);
    if (tilt.confidence < WP_CERTAIN)
        wp_tilt_consult(&tilt, measure(backend, levels, range, true));
    return tilt;
}
