/* Richardson-Lucy deconvolution of planes of one size. docs/methods.md has the reasons. */
#pragma once

#include "core/algo/convolve/convolution.h"
#include "survey.h"

typedef struct {
    const WpKernel *kernel; /* with no negative weight */
    int rounds;
    double noise;   /* 0 for the plain method */
    double ceiling; /* of the result, so that a star which would be clipped keeps its flux */
    WpEdge edge;
    bool is_open; /* then `edge` is only the first guess at what lies beyond */
    double start_share;
} WpDeconvolution;

typedef struct {
    WpBackend *backend;
    WpDeconvolution how;
    WpRect area; /* of the planes, counted from the image's corner */
    WpConvolver *blur, *adjoint;
} WpLucy;

/* `shape` needs no pixels. */
WpLucy wp_lucy_prepare(WpBackend *backend, WpView shape, WpDeconvolution how);
void wp_lucy_clear(WpLucy *lucy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpLucy, wp_lucy_clear)

/* Replaces a plane, which has NaN where a value is missing, by its sharp estimate. */
void wp_lucy_run(const WpLucy *lucy, WpBuffer *plane, const WpSurvey *survey);

/* What a plane's rounds should take. */
double wp_lucy_seconds(WpBackend *backend, WpView shape, WpDeconvolution how);
