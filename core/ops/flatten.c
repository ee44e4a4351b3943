#include "core/backend/primitives/pointwise.h"
#include "core/recipe/op.h"

/* Layers mix light, as in GIMP. */
static void apply(WpCall *call)
{
    bool keeps_bytes = wp_format_equals(call->input.format, call->output.format);
    wp_pointwise(call->backend,
                 (WpPointwise){.kind = keeps_bytes ? WP_POINTWISE_MERGE : WP_POINTWISE_OVER,
                               .curves = call->curves},
                 (WpView[]){wp_view_in(call->sheet, WP_LINEAR), wp_view_in(call->input, WP_LINEAR)},
                 2, (WpView[]){wp_view_in(call->output, WP_LINEAR)});
}

static WpCost cost(G_GNUC_UNUSED const WpOptions *options, G_GNUC_UNUSED WpView input)
{
    return (WpCost){.nanoseconds = 10};
}

static const WpParam params[] = {{0}};

const WpOp wp_op_flatten = {
    .name = "flatten",
    .label = N_("Flatten"),
    .help = N_("Lay what has been drawn over the image"),
    .params = params,
    .role = WP_ROLE_FLATTENS,
    .examples = (const char *const[]){"", NULL},
    .cost = cost,
    .apply = apply,
};
