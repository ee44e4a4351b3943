/* Parameter tables: the one declaration from which parsing, help and reports follow. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    WP_PARAM_FLOAT,
    WP_PARAM_INT,
    WP_PARAM_BOOL,
    WP_PARAM_CHOICE,
    WP_PARAM_TEXT,
    WP_PARAM_DEVICE, /* auto, cpu, cuda or cuda:N */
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
    const WpChoice *choices; /* ends with an entry that has no word */
} WpParam;

/* The number of a WP_PARAM_DEVICE is a GPU's index, or this. */
enum { WP_DEVICE_CPU = -1 };

typedef struct {
    double number; /* also a boolean, or the index of a choice */
    char *text;    /* of WP_PARAM_TEXT; NULL where there is none */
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

/* Returns the entry's index, or -1. */
int wp_params_find(const WpParam *params, const char *name);

bool wp_options_set(WpOptions *options, int index, const char *text, GError **error);

static inline double wp_options_number(const WpOptions *options, int index)
{
    return options->values[index].number;
}

static inline int wp_options_int(const WpOptions *options, int index)
{
    return (int)options->values[index].number;
}

/* The value as a recipe spells it, before quoting. */
char *wp_value_to_text(const WpParam *param, const WpValue *value);

/* What a parameter allows, such as "a number from 0 to 1500". */
char *wp_param_describe_values(const WpParam *param);

/* "sigma, sigma-y, ..." */
char *wp_params_list_names(const WpParam *params);

/* A line for each parameter: name, help, allowed values and default. */
void wp_params_append_help(const WpParam *params, GString *help);
