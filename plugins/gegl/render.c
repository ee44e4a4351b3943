#include "render.h"

#include "buffers.h"
#include "core/report/report.h"
#include "devices.h"
#include "formats.h"
#include "plugins/common/components.h"

/* Nothing follows a merge, so floats would only be rounded again, and more slowly. */
WpPlan *wp_gegl_plan(const WpRecipe *recipe, const Babl *source, bool is_merge, WpImage *shape)
{
    shape->format = wp_gegl_input_format(source);
    WpFormat filtered = is_merge ? shape->format : wp_gegl_filtered_format(recipe, source);
    return wp_plan_new(
        recipe, (WpInput){.image = shape, .components = wp_gimp_components, .filtered = filtered});
}

const Babl *wp_gegl_output_format(const WpPlan *plan, const Babl *source)
{
    return wp_gegl_babl_format(
        plan && plan->makes_pixels ? plan->result.format : wp_gegl_input_format(source), source);
}

bool wp_gegl_check(const WpRecipe *recipe, GeglRectangle whole, GError **error)
{
    const char *cause = NULL;
    if (gegl_rectangle_is_infinite_plane(&whole))
        cause = _("The input has no end; put gegl:crop before this operation");
    else if (wp_recipe_target(recipe) == WP_TARGET_PATH)
        cause = _("target=path needs a Warpaint dialog, since an operation gives only pixels");
    else if (recipe->job.values[WP_JOB_FROM].text || recipe->job.values[WP_JOB_INTO].text)
        cause = _("from and into need a Warpaint dialog, since an operation sees no layers");
    else if (wp_recipe_makes_picture(recipe))
        cause = _("show=accumulator needs a Warpaint dialog, since it makes a new image");
    if (cause)
        wp_refuse(error, "%s", cause);
    return !cause && wp_report_check_path(recipe, error);
}

static char *finish_report(WpReport *report, const WpResult *result, GError **error)
{
    wp_report_lap(report, WP_PHASE_COMPUTE);
    wp_report_add(report, wp_report_describe(report, "input", WP_NO_LAYER, result));
    const char *path = result->recipe->job.values[WP_JOB_REPORT].text;
    return !path || wp_report_save(report, path, error) ? wp_report_to_json(report) : NULL;
}

char *wp_gegl_render(WpGeglScope scope, GeglBuffer *input, GeglBuffer *output, GeglRectangle wanted,
                     GError **error)
{
    const WpRecipe *recipe = scope.plan->recipe;
    GeglRectangle area = wp_gegl_surroundings(scope, wanted);
    g_autoptr(WpReport) report = wp_report_new(recipe);
    const Babl *source = gegl_buffer_get_format(input);
    g_autoptr(WpImage) image =
        wp_image_new(area.width, area.height, wp_gegl_input_format(source), error);
    if (!image)
        return NULL;
    WpGeglEnd from = {input, wp_gegl_babl_format(image->format, source), area, area},
              to = {output, wp_gegl_output_format(scope.plan, source), area, wanted};
    g_autoptr(WpProfile) profile = wp_gegl_profile(source);
    WpInput job = scope.plan->input;
    job.image = image;
    job.profile = profile;
    job.source = wp_gegl_row_source(&from);
    job.sink = wp_gegl_row_sink(&to);

    WpDevices *devices = wp_gegl_devices_take();
    g_autoptr(WpResult) result = wp_run(devices, recipe, &job, NULL, error);
    wp_gegl_devices_put_back(devices);
    if (result && !wp_recipe_makes_pixels(recipe))
        gegl_buffer_copy(input, &area, GEGL_ABYSS_NONE, output, &area);
    return result ? finish_report(report, result, error) : NULL;
}
