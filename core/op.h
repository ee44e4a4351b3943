/* An operation: one step of a recipe. Each lives in ops/ and is listed in registry.c. */
#pragma once

#include <glib/gi18n-lib.h>

#include "backend.h"
#include "param.h"

/* What an operation gets to work on. Both views have straight alpha and the step's space. */
typedef struct {
    WpBackend *backend;
    const WpOptions *options;
    WpView input, output;
    const WpView *selection; /* NULL where everything is selected */
    const char *method;      /* for the report: set by an operation that has several */
} WpCall;

/* How far, in pixels, an input pixel can affect the output. */
typedef struct {
    int x, y;
    bool wraps; /* also around the border, to the far side */
} WpReach;

typedef struct {
    const char *name;
    const char *label;
    const char *help;
    const WpParam *params;
    const char *const *arguments; /* the parameters that its procedure takes before `options` */
    double cpu_nanoseconds;       /* a rough cost a pixel on one thread, for device=auto */
    WpReach (*reach)(const WpOptions *options);
    void (*apply)(WpCall *call);
} WpOp;

/* Ends with NULL. */
extern const WpOp *const wp_ops[];

const WpOp *wp_op_find(const char *name);

/* The choices of `space`: the two WpSpaces, and this one. */
enum { WP_SPACE_STORED = WP_PERCEPTUAL + 1 };

extern const WpChoice wp_edge_choices[];
extern const WpChoice wp_space_choices[];

#define WP_EDGE_PARAM                                                                              \
    {                                                                                              \
        .name = "edge", .label = N_("Edges"), .help = N_("What lies beyond the border"),           \
        .type = WP_PARAM_CHOICE, .fallback = "clamp", .choices = wp_edge_choices                   \
    }

#define WP_SPACE_PARAM(default_word)                                                               \
    {                                                                                              \
        .name = "space", .label = N_("Work in"),                                                   \
        .help = N_("The values to filter; masks and channels default to stored"),                  \
        .type = WP_PARAM_CHOICE, .fallback = (default_word), .choices = wp_space_choices           \
    }
