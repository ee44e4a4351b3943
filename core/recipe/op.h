/* An operation: one step of a recipe. Each lives in ops/ and is named in the top meson.build. */
#pragma once

#include <glib/gi18n-lib.h>

#include "core/backend/buffer.h"
#include "core/image/profile.h"
#include "param.h"

enum { WP_MAX_NUMBERS = 3 };

/* A line that a dialog draws over the result, between the middles of two pixels. */
typedef struct {
    double x1, y1, x2, y2;
} WpGuide;

typedef struct {
    const char *method;             /* set by an operation that has several */
    double numbers[WP_MAX_NUMBERS]; /* they start as NaN, which a report leaves out */
    GArray *list;                   /* of doubles, row by row; NULL unless the operation has one */
    GArray *guides;                 /* of WpGuide: what it went by; or NULL */
    char *warning;                  /* of what the user may not expect; or NULL */
    bool is_cut;                    /* the warning says that of the list */
    bool has_moved;                 /* the pixels, which coordinates no longer fit */
    bool is_idle;                   /* every pixel has kept its bits */
} WpFindings;

/* What an operation gets to work on. Both views have straight alpha and the step's space. */
typedef struct {
    WpBackend *backend;
    const WpOptions *options;
    WpView input;
    /* For a drawing step it is the sheet, or plain grey for a selection, and has no pixels where
     * only the report is wanted. */
    WpView output;
    WpView above;   /* for WP_ROLE_FLATTENS: what it lays over the input */
    WpView layer;   /* what its image option names, lined up with the input; or empty */
    bool has_paint; /* for a bucket: the output holds the sheet so far, and it paints on that */
    const WpView *selection; /* NULL where everything is selected */
    int frames;              /* in each view; 1 unless the operation takes stacks */
    double start_share;      /* these frames' share of the user's whole call */

    WpComponent precision;        /* of the pixels that the recipe began with */
    double ceiling;               /* where the recipe's result is clipped; 0 for nowhere */
    WpPoint origin;               /* of the input, in the coordinates that options use */
    WpPoint offset;               /* of those coordinates, on the canvas */
    const WpImage *original;      /* the input in host memory, until a step has changed it */
    WpComponentsFunc *components; /* may be NULL */
    const WpProfile *profile;     /* for a drawing step's colours; may be NULL */
    const WpCurves *curves;       /* for laying over, as a WpPointwise takes them */

    WpOptions *resolved; /* a copy of `options`, in which the operation settles any `auto` */
    WpFindings *found;
    WpImage **picture; /* takes what it makes in place of an output, if that is wanted */
} WpCall;

typedef enum {
    WP_ROLE_FILTERS, /* it makes a new image from the last one, or from the sheet if there is one */
    WP_ROLE_DRAWS,   /* it looks at the image, and draws on a transparent sheet */
    WP_ROLE_FLATTENS, /* it lays the sheet over the image, or else the image over the base */
} WpRole;

/* How far, in pixels, an input pixel can affect the output. */
typedef struct {
    int x, y;
    bool wraps; /* also around the border, to the far side */
} WpReach;

typedef struct {
    double nanoseconds;   /* roughly, for a pixel of four lanes on one thread */
    double scratch_bytes; /* a pixel, at the least, beside the input and the output */
    double extra_bytes;   /* what the CPU may need on top, for the whole image */
} WpCost;

/* The submenus, by job. GIMP 2.10 sorts them by their English names, which leaves Tools last. */
typedef enum {
    WP_GROUP_NONE,
    WP_GROUP_BLUR,
    WP_GROUP_SHARPEN,
    WP_GROUP_NOISE,
    WP_GROUP_EDGES,
    WP_GROUP_SCANS,
    WP_GROUP_ASTRONOMY,
    WP_GROUP_LINE_ART,
    WP_GROUP_TOOLS,
} WpGroup;

extern const char *const wp_group_labels[];

typedef struct {
    const char *name;
    const char *label;
    const char *help;
    const WpParam *params;
    const char *const
        *arguments;         /* what its procedure takes before `options`; NULL for no procedure */
    const char *menu_label; /* with its mnemonic; NULL without a procedure */
    WpGroup group, second_group; /* a GEGL operation can only be in the first */
    const char *const *featured; /* the options that its dialog shows first, in this order */
    const char *starter;         /* options for a new dialog, where the defaults would not run */
    WpRole role;
    bool selects;       /* its result can be a selection */
    bool traces;        /* its list can be paths: each row ends with x1, y1, x2 and y2 */
    bool is_bucket;     /* its dialog adds a step for each click */
    const char *picks;  /* the option that x and y stand in for, and that a click sets; or NULL */
    bool is_subtle;     /* its dialog opens at 100%, since a smaller picture hides what it does */
    bool is_global;     /* a part of the image tells nothing of its result, so it has no sketch */
    bool keeps_bilevel; /* black and white is what a user wants back from it */
    bool takes_stacks;
    bool needs_original; /* it gets WpCall's only with this */
    const char
        *numbers[WP_MAX_NUMBERS]; /* the names of what it counts; its procedure gives the first */
    const char *list;             /* the name of what it finds, if anything */
    const char *number_labels[WP_MAX_NUMBERS], *list_label;
    const char *const *columns;  /* of that list */
    unsigned value_columns;      /* a bit for each of them that is in the unit of pixel values */
    guint file_columns;          /* the last ones, which only the command knows, from a file */
    guint procedure_columns;     /* if not 0, its procedure gives only these, and no number */
    bool tabulates_numbers;      /* as CSV, they are a row */
    const char *const *examples; /* options that reach each of its ways, for the contract tests */

    WpCost (*cost)(const WpOptions *options, WpView input);

    /* Any of these may be NULL. Without a reach, every pixel matters to every other. */
    double (*seconds)(const WpCall *call); /* on any back end, in place of the cost's time */
    bool (*check)(const WpOptions *options, GError **error);
    bool (*fits)(const WpOptions *options, WpRect input, GError **error);
    WpReach (*reach)(const WpOptions *options);
    bool (*makes_picture)(const WpOptions *options); /* of a size of its own, for a new image */
    bool (*adds_alpha)(const WpOptions *options);    /* its result needs that in any case */
    void (*apply)(WpCall *call);
} WpOp;

/* Ends with NULL. */
extern const WpOp *const wp_ops[];

const WpOp *wp_op_find(const char *name);

static inline guint wp_op_count_columns(const WpOp *op)
{
    return g_strv_length((char **)op->columns);
}

static inline bool wp_op_returns_number(const WpOp *op)
{
    return op->numbers[0] && !op->procedure_columns;
}

static inline guint wp_op_count_returned_columns(const WpOp *op)
{
    return op->procedure_columns ? op->procedure_columns : wp_op_count_columns(op);
}

/* The choices of `space`: the two WpSpaces, and this one. */
enum { WP_SPACE_STORED = WP_PERCEPTUAL + 1 };

enum { WP_MISSING_SPREAD, WP_MISSING_SKIP };

enum { WP_ALPHA_AUTO, WP_ALPHA_BLEND, WP_ALPHA_KEEP };

/* clang-format off */
#define WP_EDGES \
    [WP_EDGE_CLAMP] = {"clamp", N_("Extend")}, \
    [WP_EDGE_MIRROR] = {"mirror", N_("Mirror")}, \
    [WP_EDGE_WRAP] = {"wrap", N_("Wrap around")}, \
    [WP_EDGE_ZERO] = {"zero", N_("Transparent black")}
/* clang-format on */

extern const WpChoice wp_alpha_choices[];
extern const WpChoice wp_edge_choices[];
extern const WpChoice wp_method_choices[];
extern const WpChoice wp_missing_choices[];
extern const WpChoice wp_space_choices[];

/* Skipping runs a filter twice, between three passes and with as many images of lanes. */
static inline WpCost wp_cost_with_missing(WpCost cost, int missing, WpView input)
{
    if (missing == WP_MISSING_SKIP) {
        cost.nanoseconds = 2 * cost.nanoseconds + 25;
        cost.scratch_bytes += 3.0 * wp_format_lanes(input.format) * sizeof(float);
    }
    return cost;
}

/* The value of WP_SPACE_PARAM, or NULL where the table has none. */
WpValue *wp_space_option(const WpOptions *options);

#define WP_EDGE_PARAM                                                                              \
    WP_CHOICE("edge", N_("Border"), N_("What lies beyond the border"), "clamp", wp_edge_choices)

#define WP_MISSING_PARAM                                                                           \
    WP_CHOICE("missing", N_("Missing pixels"),                                                     \
              N_("Whether NaN spoils its surroundings, or is left out of each sum"), "spread",     \
              wp_missing_choices)
#define WP_INSIDE_PARAM                                                                            \
    WP_SWITCH("inside", N_("Keep unselected colours from bleeding in"),                            \
              N_("Take only selected pixels, so that what is left sharp gets no halo"), "no")
#define WP_COORDINATE_PARAM(word, title, text, needed)                                             \
    {                                                                                              \
        .name = (word), .label = (title), .help = (text), .type = WP_PARAM_INT,                    \
        .fallback = "auto", .min = -WP_MAX_COORDINATE, .max = WP_MAX_COORDINATE,                   \
        .slider_max = 10000, .unit = "px", .allows_auto = true, .is_coordinate = true,             \
        .needs = (needed)                                                                          \
    }
#define WP_SPACE_PARAM(default_word)                                                               \
    WP_CHOICE("space", N_("Work in"),                                                              \
              N_("The values to filter; masks and channels default to stored"), default_word,      \
              wp_space_choices)
