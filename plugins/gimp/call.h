/* One call of a procedure, from reading its sources to the undo step. */
#pragma once

#include "core/run/runner.h"
#include "sources.h"

/* The layer, the number and the list are those of the first source. */
typedef struct {
    WpItem layer;  /* or WP_NONE */
    double number; /* the first step's first */
    GArray *list;  /* of doubles; NULL where no step makes one */
    char *report;  /* JSON */
} WpAnswer;

/* It prepares `recipe`. After an error the image is as it was. */
bool wp_call(WpDevices *devices, WpSubject subject, WpRecipe *recipe, bool is_watched,
             WpAnswer *answer, GError **error);
