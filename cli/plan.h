/* Which files are read, and where their results go. */
#pragma once

#include "files/guard.h"
#include "request.h"

typedef struct {
    char *input;
    char *output; /* NULL if only to report */
    const WpFileFormat *format;
    bool replaces_input, is_skipped, is_read;
    bool is_published;
    GError *fault; /* where that is known before the file is read */
} WpItem;

typedef struct {
    GArray *items;
    WpGuard *guard;
    WpRecipe *measuring; /* for skipped inputs, where the report lists their findings; or NULL */
    bool is_closed;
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

WpAtomicFile *wp_item_new_file(const WpItem *item, GError **error);

/* Gives a result its name, unless another has taken that or the plan is closed. Any thread may call
 * these. */
bool wp_plan_publish(WpPlan *plan, WpItem *item, WpAtomicFile *file, GError **error);
void wp_plan_close(WpPlan *plan);

/* The error of an item that comes too late. It is G_IO_ERROR_CANCELLED. */
void wp_plan_refuse_stopped(GError **error);
