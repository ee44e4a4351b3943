#include "sketch.h"

#include "core/backend/staging/trip.h"
#include "crop.h"
#include "pipeline.h"

/* What stands for the reach where there is none. */
enum { USUAL_MARGIN = 48 };

/* Of the image. The whole run comes later by as much. */
#define MOST_SHARE 0.3

static WpRect area_to_run(const WpRecipe *recipe, WpInput input, WpViewport viewport)
{
    WpRect whole = {0, 0, input.image->width, input.image->height};
    WpRect shown = {(int)floor(viewport.x), (int)floor(viewport.y),
                    (int)ceil(viewport.width / viewport.zoom) + 1,
                    (int)ceil(viewport.height / viewport.zoom) + 1};
    g_autofree WpPlan *plan = wp_plan_new(recipe, input);
    bool filters = plan->makes_pixels && !plan->is_sheet;
    for (guint i = 0; i < plan->count; i++)
        filters &=
            plan->steps[i].step->op->role != WP_ROLE_DRAWS && !plan->steps[i].step->op->is_global;
    if (!wp_plan_is_local(plan))
        plan->reach = (WpReach){USUAL_MARGIN, USUAL_MARGIN, false};
    WpRect area = wp_area_that_matters(plan, wp_rect_intersect(shown, whole));
    bool saves = (double)area.width * area.height < MOST_SHARE * whole.width * whole.height;
    return filters && saves && wp_recipe_fits(recipe, area, NULL) ? area : (WpRect){0};
}

WpImage *wp_sketch(WpBackend *backend, const WpRecipe *recipe, WpInput input, WpViewport viewport,
                   GError **error)
{
    WpRect area = area_to_run(recipe, input, viewport);
    if (!area.width || !area.height)
        return NULL;
    g_autoptr(WpImage) image = wp_image_crop(input.image, area, error);
    g_autoptr(WpImage) selection =
        image && input.selection ? wp_image_crop(input.selection, area, error) : NULL;
    if (!image || (input.selection && !selection))
        return NULL;
    input.image = image;
    input.selection = selection;
    input.origin = (WpPoint){input.origin.x + area.x, input.origin.y + area.y};
    g_autofree WpPlan *plan = wp_plan_new(recipe, input);
    g_autoptr(WpResult) result = wp_result_new(recipe);
    g_auto(WpBuffer) source = wp_trip_from_host(backend, wp_image_view(image));
    g_auto(WpBuffer) selected =
        selection ? wp_trip_from_host(backend, wp_image_view(selection)) : (WpBuffer){0};
    g_auto(WpBuffer) output = wp_buffer_new(backend, wp_image_view(&plan->result));
    WpOnDevice views = {source.view, selected.view, .output = output.view};
    WpMonitor silent = {.cancellable = backend->monitor.cancellable};
    if (!wp_pipeline_run(backend, (WpStack){&(WpFrame){plan, .result = result}, 1, 1, &views},
                         &silent, error))
        return NULL;
    viewport.x -= area.x;
    viewport.y -= area.y;
    return wp_look(backend, &views.output, 1, viewport, WP_LOOK_STACKED, error);
}
