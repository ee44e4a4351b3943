/* Setting up a search for lines, and running it on a back end. */
#include "core/backend/primitives/find-lines.h"
#include "core/maths/lines/track.h"
#include "lines.h"

/* An edge pixel votes for the lines that run within 14 degrees of its edge. That keeps the
 * diagonals through a busy area from outvoting real lines. */
enum { TOLERANCE = 20 };

/* Each line has several peaks, and skew wants many lines, however few are listed. */
enum { LEAST_CANDIDATES = 2048, CANDIDATES_A_LINE = 16 };

/* A first guess. Where more pixels vote, or more lines turn up, the search runs again. */
enum { PIXELS_A_VOTER = 6, LEAST_VOTERS = 1 << 20, SEGMENTS_A_LINE = 4 };

/* Canny's two sides of a line of 3 pixels are 4 apart. */
enum { GIVEN_STROKE = 4, EDGE_STROKE = 7, WIDEST_STROKE = 11 };

/* What comes down from the back end, in one piece. */
typedef struct {
    WpLineCounts counts;
    WpThresholds thresholds;
    WpTrace traces[];
} Findings;

/* Returns the vote of a white pixel. */
static double plan_votes(WpLineSearch *search, WpLineQuery query, double diagonal)
{
    search->is_weighted = query.is_weighted;
    search->tolerance = WP_HALF_TURN / 2;
    if (query.canny)
        search->tolerance = TOLERANCE + (int)(query.bins.angle_step / 2 * WP_HALF_TURN / 180);
    if (!query.is_weighted)
        return 1;
    double most_voters = diagonal * (2 * query.bins.rho_step + 4);
    search->weight_shift = MAX(0, (int)ceil(log2(most_voters)) - 16);
    return ldexp(query.canny ? wp_edges_step_strength(query.canny->sigma) : WP_WHITE,
                 -search->weight_shift);
}

static void plan_peaks(WpLineSearch *search, WpLineQuery query, double diagonal, double full_vote)
{
    double turn = query.bins.angle_step * G_PI / 180, drift = diagonal * turn / 2;
    search->pool = (int)MAX(1, round(1 / query.bins.rho_step));
    double cell = search->pool * query.bins.rho_step;
    search->peak_rows = (int)CLAMP(round(1 / drift), 1, search->grid.angles);
    /* Between two angles, a line smears over `drift` pixels, and no cell gets all its votes. */
    search->peak_gap = (int)ceil((WP_TRACK_REACH / 2.0 + drift) / cell) + 1;
    search->least_peak =
        (uint32_t)CLAMP(MIN(query.min_votes, 1 / turn) / 4 * full_vote, 2, UINT32_MAX);
    search->sure_steps = (int)CLAMP(2 * MAX(cell, 1) / turn, 48, WP_MAX_SIDE);
    search->bin_reach = (int)MIN(ceil(cell / G_SQRT2), WP_TRACK_REACH);
}

static void plan_lines(WpLineSearch *search, WpLineQuery query, double diagonal, double full_vote)
{
    double sigma = query.canny ? query.canny->sigma : 0;
    search->widest_stroke =
        query.canny ? (int)CLAMP(MAX(3 * sigma + 2, diagonal / 600), EDGE_STROKE, WIDEST_STROKE)
                    : GIVEN_STROKE;
    search->clumping = (int)ceil(1 + sigma);
    search->least_votes = (uint64_t)ceil(query.min_votes * full_vote);
    search->min_length = query.min_length;
    search->max_gap = query.max_gap;

    double pixels = (double)search->shape.width * search->shape.height;
    search->voter_room =
        (uint32_t)CLAMP(pixels / PIXELS_A_VOTER, MIN(pixels, LEAST_VOTERS), pixels);
    search->candidate_room = MAX(LEAST_CANDIDATES, CANDIDATES_A_LINE * query.max_lines);
    search->trace_room = (uint32_t)MIN(diagonal / 2 + 1, search->candidate_room) *
                         (query.min_length ? SEGMENTS_A_LINE : 1);
}

static WpBuffer new_findings(WpBackend *backend, uint32_t traces)
{
    return wp_buffer_new_floats(
        backend, (int)((sizeof(Findings) + traces * sizeof(WpTrace)) / sizeof(float)), 1);
}

/* The search's lists share one allocation: on a small image, several would take longer than a
 * stage. */
static WpBuffer make_room(WpBackend *backend, WpLineSearch *search)
{
    enum { ROW_BYTES = 4096 };
    WpMaskShape shape = search->shape, turned = wp_mask_shape(shape.height, shape.width);
    WpPoint blocks = wp_peak_blocks(search);
    struct {
        void *pointer;
        size_t bytes;
    } lists[] = {
        {&search->transposed, wp_mask_index(turned, 0, turned.height) * sizeof(uint32_t)},
        {&search->first_voters, wp_mask_index(shape, 0, shape.height) * sizeof(uint32_t)},
        {&search->voters, search->voter_room * sizeof(WpVoter)},
        {&search->owners, search->voter_room * sizeof(uint64_t)},
        {&search->peaks, (size_t)blocks.x * blocks.y * sizeof(uint64_t)},
        {&search->candidates, search->candidate_room * sizeof(WpCandidate)},
    };
    int rows[G_N_ELEMENTS(lists) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        rows[i + 1] = rows[i] + (int)(lists[i].bytes / ROW_BYTES) + 1;
    WpBuffer room =
        wp_buffer_new_floats(backend, ROW_BYTES / sizeof(float), rows[G_N_ELEMENTS(lists)]);
    for (size_t i = 0; room.view.pixels && i < G_N_ELEMENTS(lists); i++)
        memcpy(lists[i].pointer, &(void *){wp_view_at(&room.view, 0, rows[i])}, sizeof(void *));
    return room;
}

/* Returns what was found, in host memory. */
static Findings *run(WpBackend *backend, WpLineSearch search, const WpBuffer *findings)
{
    g_auto(WpBuffer) room = make_room(backend, &search);
    if (wp_backend_ok(backend)) {
        search.counts = &((Findings *)findings->view.pixels)->counts;
        search.traces = ((Findings *)findings->view.pixels)->traces;
        wp_zero(backend, search.counts, sizeof *search.counts);
        wp_find_lines(backend, &search);
    }
    Findings *found = g_malloc0(wp_view_bytes(&findings->view));
    wp_backend_read(backend, &findings->view, found);
    return found;
}

static WpEdges find_voters(WpCanvas canvas, WpView image, WpLineQuery query, Findings *findings)
{
    g_auto(WpBuffer) selected =
        query.selection ? wp_mask_of_nonzero(canvas, *query.selection) : (WpBuffer){0};
    WpEdges edges = query.canny ? wp_edges_find(canvas, image, *query.canny, true,
                                                wp_words(&selected), &findings->thresholds)
                                : (WpEdges){.mask = wp_mask_of_nonzero(canvas, image)};
    if (query.selection)
        wp_mask_logic(canvas, WP_MASK_AND, &edges.mask, &selected, &edges.mask);
    return edges;
}

WpLineFinds wp_lines_find(WpBackend *backend, WpView image, WpLineQuery query)
{
    WpCanvas canvas = {backend, wp_mask_shape(image.width, image.height)};
    WpLineFinds finds = {wp_accumulator_grid(query.bins, image.width, image.height),
                         .traces = g_array_new(FALSE, FALSE, sizeof(WpTrace))};
    WpLineSearch search = {canvas.shape, .levels = {image}, .grid = finds.grid};
    double diagonal = hypot(image.width, image.height);
    finds.full_vote = plan_votes(&search, query, diagonal);
    plan_peaks(&search, query, diagonal, finds.full_vote);
    plan_lines(&search, query, diagonal, finds.full_vote);

    g_auto(WpBuffer) curve = {0};
    g_auto(WpBuffer) findings = new_findings(backend, search.trace_room);
    if (!wp_backend_ok(backend))
        return finds;
    if (!query.canny && query.is_weighted)
        search.levels = wp_levels_of(backend, image, &curve);
    g_auto(WpEdges) edges = find_voters(canvas, image, query, findings.view.pixels);
    finds.votes = wp_buffer_new_floats(backend, finds.grid.bins, finds.grid.angles);
    finds.gain = edges.gain;
    finds.mask = edges.mask;
    edges.mask.owner = NULL;
    search.mask = wp_words(&finds.mask);
    search.edge_candidates = edges.candidates.view.pixels;
    search.votes = wp_words(&finds.votes);

    g_autofree Findings *found = run(backend, search, &findings);
    finds.thresholds = found->thresholds;
    while (wp_backend_ok(backend) &&
           (found->counts.voters > search.voter_room || found->counts.traces > search.trace_room)) {
        search.voter_room = MAX(search.voter_room, found->counts.voters);
        search.trace_room = MAX(search.trace_room, found->counts.traces);
        wp_buffer_replace(&findings, new_findings(backend, search.trace_room));
        g_free(found);
        found = run(backend, search, &findings);
    }
    if (wp_backend_ok(backend))
        g_array_append_vals(finds.traces, found->traces, found->counts.traces);
    return finds;
}
