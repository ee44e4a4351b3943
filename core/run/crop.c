#include "crop.h"

/* Beyond this share of the image, copying a part out and back costs more than it saves. */
#define MAX_CROPPED_SHARE 0.5

static void widen(int *start, int *size, int reach, bool wraps, int length)
{
    int from = *start - reach, to = *start + *size + reach;
    bool needs_far_side = wraps && (from < 0 || to > length);
    *start = needs_far_side ? 0 : MAX(from, 0);
    *size = (needs_far_side ? length : MIN(to, length)) - *start;
}

WpRect wp_area_that_matters(const WpPlan *plan, WpRect selected)
{
    widen(&selected.x, &selected.width, plan->reach.x, plan->reach.wraps, plan->result.width);
    widen(&selected.y, &selected.height, plan->reach.y, plan->reach.wraps, plan->result.height);
    return selected;
}

WpPlan *wp_crop_plan(WpCrop *crop, const WpRecipe *recipe, WpInput input, GError **error)
{
    g_autofree WpPlan *whole = wp_plan_new(recipe, input);
    WpRect selected = whole->input.selection ? wp_image_bounds(input.selection) : (WpRect){0};
    WpRect area = wp_area_that_matters(whole, selected);
    double share = (double)area.width * area.height / input.image->width / input.image->height;
    if (selected.width == 0 || whole->has_under || share >= MAX_CROPPED_SHARE)
        return g_steal_pointer(&whole);
    wp_rows_fetch(&input.source, wp_image_rows(input.image, 0, input.image->height));
    *crop = (WpCrop){area, wp_image_crop(input.image, area, error), NULL, whole->pair_bytes};
    input.image = crop->image;
    input.selection = crop->selection =
        crop->image ? wp_image_crop(input.selection, area, error) : NULL;
    input.origin = (WpPoint){input.origin.x + area.x, input.origin.y + area.y};
    input.source = (WpRowSource){0};
    input.sink = (WpRowSink){0};
    return crop->selection ? wp_plan_new(recipe, input) : NULL;
}

bool wp_crop_put_back(const WpCrop *crop, const WpInput *input, WpImage **result, GError **error)
{
    if (!crop->image)
        return true;
    const WpImage *original = input->image;
    g_autoptr(WpImage) part = g_steal_pointer(result);
    WpImage *whole = input->sink.image;
    if (!whole &&
        !(whole = *result = wp_image_new(original->width, original->height, part->format, error)))
        return false;
    wp_image_paste(whole, original, 0, 0);
    wp_image_paste(whole, part, crop->area.x, crop->area.y);
    wp_rows_store(&input->sink, wp_image_rows(whole, 0, whole->height));
    return true;
}

void wp_crop_clear(void *data)
{
    WpCrop *crop = data;
    wp_image_free(crop->image);
    wp_image_free(crop->selection);
}
