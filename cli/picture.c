#include "picture.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "convert.h"
#include "libvips.h"

bool wp_picture_refuse(GError **error, const char *cause)
{
    g_set_error_literal(error, WP_ERROR, WP_ERROR_INPUT, cause);
    return false;
}

int wp_picture_choose_page(const WpPicture *picture, int pages, GError **error)
{
    int page = picture->options.page;
    if (page == 0 && pages > 1)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("The file is multi-page, with %d images; choose one with --page"), pages);
    else if (page > pages)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("There is no page %d; the last one is %d"),
                    page, pages);
    else
        return MAX(page - 1, 0);
    return -1;
}

static const char *find_fault_of_path(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode)) /* opening a pipe could wait for ever */
        return _("this is not an ordinary file");
    return status.st_size == 0 ? _("The file is empty") : NULL;
}

WpPicture *wp_picture_open(const char *path, WpFileOptions options, GError **error)
{
    const char *cause = find_fault_of_path(path);
    const WpFileFormat *format = cause ? NULL : wp_vips_find_format(path);
    if (!format) {
        wp_picture_refuse(
            error,
            cause ? cause : _("This is no PNG, JPEG, TIFF, WebP or FITS file, or it is damaged"));
        return NULL;
    }
    g_autoptr(WpPicture) picture = g_new(WpPicture, 1);
    *picture = (WpPicture){path, format, options, .white = 1};
    return format->codec->open(picture, error) ? g_steal_pointer(&picture) : NULL;
}

void wp_picture_free(WpPicture *picture)
{
    picture->format->codec->close(picture);
    g_free(picture);
}

bool wp_picture_read(WpPicture *picture, const WpImage *room, GError **error)
{
    return picture->format->codec->read(picture, room, error);
}

static bool is_fits(const WpFileFormat *format)
{
    return format == &wp_file_formats[WP_FILE_FITS];
}

static WpComponent saved_precision(const WpPicture *source, const WpFileFormat *format)
{
    if (source->options.precision != WP_KEEP_PRECISION)
        return (WpComponent)source->options.precision;
    if (is_fits(format) && source->shape.format.space != WP_LINEAR)
        return WP_FLOAT; /* linear integers would lose the shadows */
    return MIN(source->precision, format->deepest);
}

WpFormat wp_picture_saved_format(const WpPicture *source, WpFormat result,
                                 const WpFileFormat *format)
{
    WpComponent precision = saved_precision(source, format);
    result.component = precision;
    if (is_fits(format)) {
        result.component = source->shape.format.component == WP_DOUBLE ? WP_DOUBLE : WP_FLOAT;
        result.space = WP_LINEAR;
    } else if (source->has_profile) { /* which must go on describing the values */
        result.space = source->shape.format.space;
    } else {
        result.space =
            precision >= WP_HALF || source->options.is_linear ? WP_LINEAR : WP_PERCEPTUAL;
    }
    return result;
}

bool wp_picture_write(const WpPicture *source, WpImage *image, const WpFileFormat *format,
                      WpDraft *draft, GError **error)
{
    WpFormat saved = wp_picture_saved_format(source, image->format, format);
    bool is_ready = wp_format_equals(saved, image->format);
    g_autoptr(WpImage) converted = is_ready ? NULL : wp_image_convert(image, saved, error);
    image = is_ready ? image : converted;
    if (!image)
        return false;
    if (!is_fits(format) && saved.component >= WP_FLOAT)
        wp_image_scale(image, source->white);

    g_autoptr(GError) fault = NULL;
    WpSaving saving = {image, saved_precision(source, format), format, draft};
    bool is_written = format->codec->write(source, saving, &fault);
    if (!wp_draft_check(draft, error)) /* which knows the cause better */
        return false;
    if (!is_written)
        g_propagate_error(error, g_steal_pointer(&fault));
    return is_written;
}
