#include "request.h"

#include "cli/io/values.h"
#include "core/backend/cpu/convert.h"
#include "core/report/report.h"

static WpImage *read_whole(WpImageFile *image_file, GError **error)
{
    WpImage shape = image_file->shape;
    g_autoptr(WpImage) image = wp_image_new(shape.width, shape.height, shape.format, error);
    return image && wp_image_file_read(image_file, image, error) ? g_steal_pointer(&image) : NULL;
}

/* A FITS kernel's centre is its row NAXIS2 / 2, counted from the bottom. Where that is even, a row
 * of zeros on top makes it the middle one. */
static WpImage *read_kernel(const char *path, G_GNUC_UNUSED void *data, GError **error)
{
    g_autoptr(WpImageFile) image_file = wp_image_file_open(path, (WpFileOptions){0}, error);
    g_autoptr(WpImage) image =
        image_file && wp_kernel_check_size(image_file->shape.width, image_file->shape.height, error)
            ? read_whole(image_file, error)
            : NULL;
    if (!image || image_file->format != &wp_file_formats[WP_FILE_FITS])
        return g_steal_pointer(&image);
    wp_image_scale(image, image_file->white);
    int margin = image->height % 2 == 0;
    WpImage *centred = wp_image_new(image->width, image->height + margin, image->format, error);
    if (centred) {
        memset(centred->pixels, 0, wp_image_bytes(centred));
        wp_image_paste(centred, image, 0, margin);
    }
    return centred;
}

static WpLayer *read_layer(const char *path, G_GNUC_UNUSED void *data, GError **error)
{
    if (!path) {
        wp_refuse(error, _("there is no selection here"));
        return NULL;
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("there is no such file"));
        return NULL;
    }
    g_autoptr(WpImageFile) image_file = wp_image_file_open(path, (WpFileOptions){0}, error);
    WpLayer *layer =
        wp_layer_new(image_file ? read_whole(image_file, error) : NULL, (WpPoint){0, 0});
    if (layer)
        layer->is_file = true;
    return layer;
}

/* The core takes a pattern for sRGB. */
static WpImage *read_pattern(const char *path, G_GNUC_UNUSED void *data, GError **error)
{
    g_autoptr(WpImageFile) image_file = wp_image_file_open(path, (WpFileOptions){0}, error);
    g_autoptr(WpImage) image = image_file ? read_whole(image_file, error) : NULL;
    if (!image || wp_profile_is_srgb(image_file->profile))
        return g_steal_pointer(&image);
    g_autoptr(WpProfile) profile = wp_profile_for_rgb(image_file->profile);
    WpImage *colors =
        wp_image_convert(image, (WpFormat){WP_FLOAT, image->format.space, 3, true}, NULL, error);
    if (colors && profile) {
        wp_profile_to_srgb(profile, (WpPixel *)colors->pixels,
                           (size_t)colors->width * colors->height);
        colors->format.space = WP_PERCEPTUAL;
    }
    return colors;
}

bool wp_request_check_format(const WpArguments *arguments, const WpFileFormat *format,
                             GError **error)
{
    if (arguments->file.precision <= (int)format->deepest &&
        (!arguments->file.is_bilevel || format->holds_bits))
        return true;
    return wp_refuse(error, _("%s cannot hold that --precision; TIFF can"), format->name);
}

static const char *find_fault(const WpRecipe *recipe, const WpArguments *arguments)
{
    const char *report = recipe->job.values[WP_JOB_REPORT].text;
    if (wp_recipe_target(recipe) == WP_TARGET_PATH)
        return _("target=path needs GIMP; --report lists the lines");
    if (recipe->job.values[WP_JOB_INTO].text && !arguments->output)
        return _("into reads a file and leaves it as it is, so -o must name the result");
    if (wp_recipe_target(recipe) == WP_TARGET_NONE && arguments->output)
        return _("target=none makes no picture, so leave out -o");
    if (report && arguments->report)
        return _("The report is named twice, by --report and by report=");
    report = report ? report : arguments->report;
    if (report && wp_file_format_of_name(report))
        return _("The report has the name of a picture; name a .json or .csv file");
    if (wp_names_standard_output(report) && wp_names_standard_output(arguments->output))
        return _("The result and the report cannot both go to the standard output");
    if (arguments->format == &wp_file_formats[WP_FILE_FITS] && arguments->output &&
        wp_recipe_draws(recipe) && recipe->job.values[WP_JOB_TARGET].given &&
        wp_recipe_target(recipe) == WP_TARGET_LAYER && !wp_recipe_makes_picture(recipe))
        return _("The result has transparency, which FITS cannot hold");
    if (arguments->regions && wp_recipe_listing_op(recipe) != wp_op_find("stars"))
        return _("--regions needs stars as the last step that makes a list");
    if (arguments->regions && (wp_file_format_of_name(arguments->regions) ||
                               wp_names_standard_output(arguments->regions)))
        return _("--regions needs a file of its own, such as stars.reg");
    if (arguments->overwrites && (arguments->file.page || arguments->file.is_lenient))
        return _("--overwrite would lose what --page or --lenient leaves out");
    return NULL;
}

static void settle_target(WpRecipe *recipe, const WpArguments *arguments)
{
    if (!arguments->output)
        wp_options_change(&recipe->job, WP_JOB_TARGET, "none", NULL);
    else if (!recipe->job.values[WP_JOB_TARGET].given && !recipe->job.values[WP_JOB_INTO].text &&
             !wp_recipe_makes_picture(recipe))
        wp_options_change(&recipe->job, WP_JOB_TARGET, "replace", NULL);
}

static bool settle_report(WpRecipe *recipe, const WpArguments *arguments, GError **error)
{
    const WpValue *report = &recipe->job.values[WP_JOB_REPORT];
    if (arguments->report && !wp_options_set(&recipe->job, WP_JOB_REPORT, arguments->report, error))
        return false;
    if (report->text ? wp_names_standard_output(report->text) : !arguments->output)
        wp_options_change(&recipe->job, WP_JOB_REPORT, WP_STANDARD_OUTPUT, NULL);
    return true;
}

WpRecipe *wp_request_recipe(const WpArguments *arguments, GError **error)
{
    enum { BLACK = 0xff };
    const WpFrontEnd files = {read_kernel, read_pattern, read_layer, .foreground = BLACK};
    g_autoptr(WpRecipe) recipe =
        wp_recipe_from_words(arguments->preset ? arguments->preset->recipe : NULL,
                             (const char *const *)arguments->recipe, error);
    if (!recipe)
        return NULL;
    const char *cause = find_fault(recipe, arguments);
    if (cause) {
        wp_refuse(error, "%s", cause);
        return NULL;
    }
    if (arguments->format && !wp_request_check_format(arguments, arguments->format, error))
        return NULL;
    settle_target(recipe, arguments);
    bool is_ready =
        settle_report(recipe, arguments, error) && wp_recipe_prepare(recipe, &files, error);
    return is_ready ? g_steal_pointer(&recipe) : NULL;
}

static bool has_colors(const WpLayer *layer)
{
    return layer && layer->image->format.colors == 3;
}

bool wp_request_needs_rgb(const WpRecipe *recipe)
{
    bool needs = wp_options_int(&recipe->job, WP_JOB_CONVERT) || has_colors(wp_recipe_into(recipe));
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        needs |= step->op->role == WP_ROLE_DRAWS && wp_step_image(step) &&
                 has_colors(wp_step_image(step)->layer);
    }
    return needs;
}

void wp_request_list_files(const WpRecipe *recipe, GPtrArray *paths)
{
    if (wp_recipe_into(recipe))
        g_ptr_array_add(paths, recipe->job.values[WP_JOB_INTO].text);
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpOptions *options = &wp_recipe_step(recipe, i)->options;
        for (int at = 0; options->params[at].name; at++) {
            const WpValue *value = &options->values[at];
            if (options->params[at].type == WP_PARAM_PATTERN && value->layer)
                g_ptr_array_add(paths, value->text);
            else if ((value->kernel || value->layer) &&
                     (g_str_has_prefix(value->text, WP_KERNEL_FILE) ||
                      g_str_has_prefix(value->text, WP_LAYER_PREFIX)))
                g_ptr_array_add(paths, strchr(value->text, ':') + 1);
        }
    }
}
