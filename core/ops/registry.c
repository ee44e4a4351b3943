#include "core/recipe/op.h"

#define DECLARE(name) extern const WpOp wp_op_##name;
WP_EACH_OP(DECLARE)

#define LIST(name) &wp_op_##name,
const WpOp *const wp_ops[] = {WP_EACH_OP(LIST) NULL};

const char *const wp_group_labels[] = {
    [WP_GROUP_BLUR] = N_("Blur"),          [WP_GROUP_SHARPEN] = N_("Sharpen"),
    [WP_GROUP_NOISE] = N_("Reduce Noise"), [WP_GROUP_EDGES] = N_("Edges and Lines"),
    [WP_GROUP_SCANS] = N_("Scans"),        [WP_GROUP_ASTRONOMY] = N_("Astronomy"),
    [WP_GROUP_LINE_ART] = N_("Line Art"),  [WP_GROUP_TOOLS] = N_("Tools"),
};

const WpChoice wp_edge_choices[] = {WP_EDGES, {0}};

const WpChoice wp_alpha_choices[] = {
    [WP_ALPHA_AUTO] = {"auto", N_("Automatic")},
    [WP_ALPHA_BLEND] = {"blend", N_("Blend")},
    [WP_ALPHA_KEEP] = {"keep", N_("Keep")},
    {0},
};

const WpChoice wp_method_choices[] = {
    [WP_METHOD_AUTO] = {"auto", N_("Fastest")},
    [WP_METHOD_DIRECT] = {"direct", N_("Direct")},
    [WP_METHOD_SEPARABLE] = {"separable", N_("Rows, then columns")},
    [WP_METHOD_FFT] = {"fft", N_("FFT")},
    {0},
};

const WpChoice wp_missing_choices[] = {
    [WP_MISSING_SPREAD] = {"spread", N_("Spread")},
    [WP_MISSING_SKIP] = {"skip", N_("Leave out")},
    {0},
};

const WpChoice wp_space_choices[] = {
    [WP_LINEAR] = {"linear", N_("Linear light")},
    [WP_PERCEPTUAL] = {"perceptual", N_("Perceptual (sRGB)")},
    [WP_SPACE_STORED] = {"stored", N_("Values as stored")},
    {0},
};

WpValue *wp_space_option(const WpOptions *options)
{
    for (int i = 0; options->params[i].name; i++)
        if (options->params[i].choices == wp_space_choices)
            return &options->values[i];
    return NULL;
}

const WpOp *wp_op_find(const char *name)
{
    for (const WpOp *const *op = wp_ops; *op; op++)
        if (g_str_equal((*op)->name, name))
            return *op;
    return NULL;
}
