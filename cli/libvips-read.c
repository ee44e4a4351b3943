#include "inspect.h"
#include "libvips.h"

typedef struct {
    WpPicture *picture;
    const WpImage *room;
} Reading;

static bool is_a(const WpPicture *picture, int format)
{
    return picture->format == &wp_file_formats[format];
}

static int load(void *data)
{
    WpPicture *picture = data;
    g_autoptr(WpVipsSource) source = vips_source_new_from_file(picture->path);
    VipsFailOn fail_on = picture->options.is_lenient ? VIPS_FAIL_ON_NONE : VIPS_FAIL_ON_WARNING;
    bool has_pages = is_a(picture, WP_FILE_TIFF) || is_a(picture, WP_FILE_WEBP);
    g_clear_object(&picture->vips_pixels);
    return !source || vips_call(picture->format->loader, source, &picture->vips_pixels, "access",
                                VIPS_ACCESS_SEQUENTIAL, "fail_on", fail_on,
                                has_pages ? "page" : NULL, picture->page_index, NULL);
}

static const char *find_fault_of_colors(VipsImage *image)
{
    switch (vips_image_get_interpretation(image)) {
    case VIPS_INTERPRETATION_B_W:
    case VIPS_INTERPRETATION_GREY16:
        return image->Bands <= 2 ? NULL : _("The image has channels beyond its colours and alpha");
    case VIPS_INTERPRETATION_sRGB:
    case VIPS_INTERPRETATION_RGB16:
    case VIPS_INTERPRETATION_scRGB:
        return image->Bands <= 4 ? NULL : _("The image has channels beyond its colours and alpha");
    case VIPS_INTERPRETATION_CMYK:
        return _("The image is CMYK; convert it to RGB first");
    default:
        return _("The image is neither grey nor RGB; convert it to RGB first");
    }
}

static bool describe(WpPicture *picture, VipsImage *image, GError **error)
{
    const char *cause = find_fault_of_colors(image);
    VipsBandFormat type = vips_image_get_format(image);
    if (!cause && !vips_band_format_isuint(type) && !vips_band_format_isfloat(type))
        cause = _("The image has signed or complex values; convert it to float first");
    if (cause)
        return wp_picture_refuse(error, cause);

    picture->precision = type == VIPS_FORMAT_UCHAR    ? WP_U8
                         : type == VIPS_FORMAT_USHORT ? WP_U16
                         : type == VIPS_FORMAT_UINT   ? WP_U32
                         : type == VIPS_FORMAT_FLOAT  ? WP_FLOAT
                                                      : WP_DOUBLE;
    bool is_linear = picture->precision >= WP_FLOAT || picture->options.is_linear;
    bool is_turned = vips_image_get_orientation_swap(image);
    picture->shape = (WpImage){NULL,
                               is_turned ? image->Ysize : image->Xsize,
                               is_turned ? image->Xsize : image->Ysize,
                               {picture->precision, is_linear ? WP_LINEAR : WP_PERCEPTUAL,
                                image->Bands >= 3 ? 3 : 1, image->Bands % 2 == 0}};
    picture->has_profile = vips_image_get_typeof(image, VIPS_META_ICC_NAME) != 0;
    return true;
}

bool wp_vips_open(WpPicture *picture, GError **error)
{
    const char *failure = _("The file cannot be read");
    if (is_a(picture, WP_FILE_PNG) && !wp_inspect_png(picture, error))
        return false;
    if (is_a(picture, WP_FILE_TIFF))
        picture->page_index = wp_inspect_tiff(picture, error);
    else if (wp_vips_try(load, picture, failure, error))
        picture->page_index =
            wp_picture_choose_page(picture, vips_image_get_n_pages(picture->vips_pixels), error);
    else
        return false;

    bool is_loaded = picture->vips_pixels && picture->page_index == 0;
    return picture->page_index >= 0 && (is_loaded || wp_vips_try(load, picture, failure, error)) &&
           describe(picture, picture->vips_pixels, error);
}

/* Turning reads the rows out of their order. */
static VipsImage *turn_upright(VipsImage *image)
{
    if (vips_image_get_orientation(image) == 1)
        return g_object_ref(image);
    g_autoptr(WpVipsImage) whole = vips_image_copy_memory(image);
    VipsImage *upright = NULL;
    return whole && vips_autorot(whole, &upright, NULL) == 0 ? upright : NULL;
}

static int decode(void *data)
{
    const Reading *reading = data;
    WpPicture *picture = reading->picture;
    if (!picture->vips_pixels && load(picture) != 0)
        return -1;
    g_autoptr(WpVipsImage) loaded = g_steal_pointer(&picture->vips_pixels);
    g_autoptr(WpVipsImage) upright = turn_upright(loaded);
    g_autoptr(WpVipsImage) room = wp_vips_wrap(reading->room);
    /* libvips would write past the room if the file has been replaced meanwhile. */
    if (!upright || !room || VIPS_IMAGE_SIZEOF_IMAGE(upright) != wp_image_bytes(reading->room) ||
        vips_image_write(upright, room) != 0)
        return -1;
    if (vips_image_get_orientation_swap(loaded)) {
        room->Xres = loaded->Yres;
        room->Yres = loaded->Xres;
    }
    picture->vips_metadata = g_steal_pointer(&room);
    return 0;
}

bool wp_vips_read(WpPicture *picture, const WpImage *room, GError **error)
{
    return wp_vips_try(decode, &(Reading){picture, room}, _("The file is cut short or damaged"),
                       error);
}
