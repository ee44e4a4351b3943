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

WpRect wp_area_that_matters(const WpRecipe *recipe, WpRect selected, WpPoint size)
{
    WpReach reach = wp_recipe_reach(recipe);
    widen(&selected.x, &selected.width, reach.x, reach.wraps, size.x);
    widen(&selected.y, &selected.height, reach.y, reach.wraps, size.y);
    return selected;
}

bool wp_crop_take(WpCrop *crop, const WpRecipe *recipe, WpInput *input, GError **error)
{
    WpPoint size = {input->image->width, input->image->height};
    WpRect selected = input->selection ? wp_image_bounds(input->selection) : (WpRect){0};
    *crop = (WpCrop){.area = wp_area_that_matters(recipe, selected, size)};
    double share = (double)crop->area.width * crop->area.height / size.x / size.y;
    if (selected.width == 0 || share >= MAX_CROPPED_SHARE)
        return true;
    wp_row_stream_await_input(input->stream, size.y);
    input->stream = NULL;
    input->image = crop->image = wp_image_crop(input->image, crop->area, error);
    input->selection = crop->selection =
        crop->image ? wp_image_crop(input->selection, crop->area, error) : NULL;
    return crop->selection != NULL;
}

void wp_crop_put_back(const WpCrop *crop, const WpImage *original, const WpImage *result,
                      WpImage *whole)
{
    wp_image_paste(whole, original, 0, 0);
    wp_image_paste(whole, result, crop->area.x, crop->area.y);
}

void wp_crop_clear(void *data)
{
    WpCrop *crop = data;
    wp_image_free(crop->image);
    wp_image_free(crop->selection);
}
