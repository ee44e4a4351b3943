/* Parameter tables: the one declaration from which parsing, help and reports follow. */
#pragma once

#include "core/maths/masks/mask.h"
#include "kernel-load.h"

typedef enum {
    WP_PARAM_FLOAT,
    WP_PARAM_INT,
    WP_PARAM_BOOL,
    WP_PARAM_CHOICE,
    WP_PARAM_TEXT,
    WP_PARAM_DEVICE,  /* auto, cpu, cuda or cuda:N */
    WP_PARAM_COLOR,   /* the number is 0xRRGGBBAA, in sRGB */
    WP_PARAM_KERNEL,  /* text, until wp_options_load() has run */
    WP_PARAM_PATTERN, /* the same */
    WP_PARAM_POINTS,  /* text: X,Y;X,Y */
    WP_PARAM_IMAGE,   /* text, layer:NAME, until it is loaded. An op has one at the most */
} WpParamType;

typedef struct {
    const char *word;
    const char *label;
} WpChoice;

/* A table ends with an entry that has no name. Labels and help are translated where shown. */
typedef struct {
    const char *name;
    const char *label;
    const char *help;
    WpParamType type;
    const char *fallback; /* the default, spelt as in a recipe */
    const char *follows;  /* or: an earlier parameter whose value is the default */
    double min, max;
    double slider_min, slider_max;
    const char *unit;
    bool allows_auto;
    bool is_blur;          /* a kernel that is to be undone; WP_KERNEL_STARS then loads nothing */
    bool is_coordinate;    /* the x or the y of a point, in this order */
    bool allows_selection; /* an image may be WP_IMAGE_SELECTION */
    bool must_cover;       /* an image; or else it is transparent beyond its border */
    /* May be NULL. It brings an image that has just been loaded into the form that is needed. */
    bool (*refine)(WpLayer *layer, GError **error);
    const char
        *needs; /* "key=a, b": the choices without which it has no effect; or an image's key */
    const WpChoice *choices; /* ends with an entry that has no word */
} WpParam;

/* clang-format off */
#define WP_CHOICE(word, title, text, default_word, list) \
    {word, title, text, WP_PARAM_CHOICE, default_word, .choices = (list)}
#define WP_SWITCH(word, title, text, default_word) \
    {word, title, text, WP_PARAM_BOOL, .fallback = (default_word)}
/* clang-format on */

#define WP_IMAGE_SELECTION "selection"

/* The number of a WP_PARAM_DEVICE is a GPU's index, or this. */
enum { WP_DEVICE_CPU = -1 };

typedef struct {
    double number;    /* also a boolean, or the index of a choice */
    GRefString *text; /* of the types that are text, or NULL. A kernel's can be megabytes */
    WpKernel *kernel;
    WpLayer *layer; /* an image, or a pattern */
    bool is_auto;
    bool given;
} WpValue;

/* A table, and a value for each of its entries. */
typedef struct {
    const WpParam *params;
    WpValue *values;
} WpOptions;

void wp_options_init(WpOptions *options, const WpParam *params);
void wp_options_clear(WpOptions *options);

/* Both have the same table. */
void wp_options_copy(const WpOptions *from, WpOptions *to);

/* Returns the entry's index, or -1. */
int wp_params_find(const WpParam *params, const char *name);

bool wp_options_set(WpOptions *options, int index, const char *text, GError **error);

/* The same for a value that may be given already. NULL brings back the default. */
bool wp_options_change(WpOptions *options, int index, const char *text, GError **error);

/* Fetches the kernels, images, patterns and colours that the options name. `front_end` may be NULL.
 */
bool wp_options_load(WpOptions *options, const WpFrontEnd *front_end, GError **error);

/* The same for a layer that is named without a prefix, and need not exist. */
bool wp_options_load_if_there(WpOptions *options, int index, const WpFrontEnd *front_end,
                              GError **error);

/* Spares loading what `from` has loaded for the same words. Both have the same table. */
void wp_options_share_layers(const WpOptions *from, WpOptions *to);

/* The index of the table's WP_PARAM_IMAGE, or -1. */
int wp_params_find_image(const WpParam *params);

/* Turns `auto` into the value that it came to, for the report. */
static inline void wp_options_resolve(WpOptions *options, int index, double number)
{
    if (options->values[index].is_auto)
        options->values[index] = (WpValue){.number = number};
}

/* These two are for a name that the table has, and a value that it allows. */
static inline WpValue *wp_options_named(const WpOptions *options, const char *name)
{
    return &options->values[wp_params_find(options->params, name)];
}

static inline void wp_options_put(WpOptions *options, const char *name, const char *text)
{
    wp_options_change(options, wp_params_find(options->params, name), text, NULL);
}

static inline double wp_options_number(const WpOptions *options, int index)
{
    return options->values[index].number;
}

static inline int wp_options_int(const WpOptions *options, int index)
{
    return (int)options->values[index].number;
}

/* Of the layer that an image's or a kernel's value names; or NULL. */
static inline const char *wp_value_layer_name(const WpValue *value)
{
    return value->text && g_str_has_prefix(value->text, WP_LAYER_PREFIX)
               ? value->text + strlen(WP_LAYER_PREFIX)
               : NULL;
}

/* The value as a recipe spells it, before quoting. */
char *wp_value_to_text(const WpParam *param, const WpValue *value);

/* The same cut short, since a kernel can run to millions of numbers. */
char *wp_value_to_short_text(const WpParam *param, const WpValue *value, int characters);

/* For a number's slider: its decimals, and its small step. */
int wp_param_digits(const WpParam *param);
double wp_param_step(const WpParam *param);

enum { WP_MAX_COORDINATE = 1000000000 };

/* An array of WpPoint, which is empty for NULL; or NULL for text of another form. */
GArray *wp_points_parse(const char *text);

/* What a parameter allows, such as "a number from 0 to 1500". */
char *wp_param_describe_values(const WpParam *param);

/* "sigma, sigma-y, ..." */
char *wp_params_list_names(const WpParam *params);

/* Its help, allowed values and default. */
char *wp_param_explain(const WpParam *param);

/* A line of that for each parameter, after its name. */
void wp_params_append_help(const WpParam *params, GString *help);
