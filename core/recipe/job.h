/* The options that belong to a whole recipe rather than to one step. */
#pragma once

#include "param.h"

enum {
    WP_JOB_DEVICE,
    WP_JOB_MEMORY,
    WP_JOB_THREADS,
    WP_JOB_SOURCE,
    WP_JOB_TARGET,
    WP_JOB_NAME,
    WP_JOB_PLACE,
    WP_JOB_HIDE_SOURCE,
    WP_JOB_CONVERT,
    WP_JOB_REPORT,
    WP_JOB_FROM,
    WP_JOB_INTO,
};

typedef enum { WP_SOURCE_DRAWABLE, WP_SOURCE_MERGED, WP_SOURCE_LAYERS } WpSourceChoice;
typedef enum {
    WP_TARGET_LAYER,
    WP_TARGET_REPLACE,
    WP_TARGET_SELECTION,
    WP_TARGET_PATH,
    WP_TARGET_NONE
} WpTarget;
typedef enum { WP_PLACE_ABOVE, WP_PLACE_BELOW } WpPlace;

extern const WpParam wp_job_params[];
