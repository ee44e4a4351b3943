/* Which files are read, and where their results go. */
#pragma once

#include "guard.h"
#include "request.h"

typedef struct {
    char *input;
    char *output; /* NULL if only to report */
    const WpFileFormat *format;
    bool replaces_input, is_skipped;
    GError *fault; /* where that is known before the file is read */
} WpItem;

typedef struct {
    GArray *items;
    WpGuard *guard;
    GMutex lock;
} WpPlan;

/* It makes the output's folder. */
WpPlan *wp_plan_new(const WpArguments *arguments, const WpRecipe *recipe, GError **error);
void wp_plan_free(WpPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpPlan, wp_plan_free)

static inline WpItem *wp_plan_item(const WpPlan *plan, guint index)
{
    return &g_array_index(plan->items, WpItem, index);
}

/* Gives a result its name, unless another has taken that. Any thread may call it. */
bool wp_plan_publish(WpPlan *plan, const WpItem *item, WpDraft *draft, GError **error);
