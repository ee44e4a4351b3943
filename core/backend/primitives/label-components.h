/* Joins a mask's runs into its connected components, and leaves their paths short. */
#pragma once

#include "core/backend/backend.h"
#include "core/maths/masks/runs.h"

typedef struct {
    WpMaskShape shape;
    const uint32_t *mask;
    bool diagonal;
    uint32_t *runs;
} WpLabelling;

static inline void wp_label_components(WpBackend *backend, WpLabelling how)
{
    WpTask task = {.primitive = WP_PRIMITIVE_label_components, .args = {&how, sizeof how}};
    wp_backend_run(backend, &task);
}
