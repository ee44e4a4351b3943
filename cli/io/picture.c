/* Opening and reading, in any format. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>

#include "codec.h"
#include "exif.h"
#include "orientation.h"

void wp_pictures_start(void)
{
    xmlInitParser();
}

bool wp_picture_refuse(GError **error, const char *cause)
{
    g_set_error_literal(error, WP_ERROR, WP_ERROR_INPUT, cause);
    return false;
}

static GBytes *map_file(const char *path, GError **error)
{
    GStatBuf status;
    const char *cause = NULL;
    if (g_stat(path, &status) != 0)
        cause = g_strerror(errno);
    else if (!S_ISREG(status.st_mode)) /* opening a pipe could wait for ever */
        cause = _("this is not an ordinary file");
    else if (status.st_size == 0)
        cause = _("The file is empty");
    int descriptor = cause ? -1 : g_open(path, O_RDONLY | O_CLOEXEC, 0);
    if (descriptor < 0) {
        wp_picture_refuse(error, cause ? cause : g_strerror(errno));
        return NULL;
    }
    g_autoptr(GError) fault = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, &fault);
    g_close(descriptor, NULL);
    if (!file)
        g_set_error(error, WP_ERROR,
                    fault->code == G_FILE_ERROR_NOMEM ? WP_ERROR_MEMORY : WP_ERROR_INPUT,
                    _("The file cannot be read: %s"), fault->message);
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static const WpFileFormat *recognise(GBytes *contents, GError **error)
{
    for (int i = 0; i < WP_FILE_FORMATS; i++)
        if (wp_file_formats[i].codec->recognises(wp_span_of(contents)))
            return &wp_file_formats[i];
    wp_picture_refuse(error, _("This is no PNG, JPEG, TIFF, WebP or FITS file, or it is damaged"));
    return NULL;
}

static WpImage turned(WpImage shape, int orientation)
{
    return wp_orientation_transposes(orientation)
               ? (WpImage){NULL, shape.height, shape.width, shape.format}
               : shape;
}

static void settle_colors(WpPicture *picture)
{
    static const WpPrimaries adobe = {{0.3127, 0.329}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}};
    WpFormat *format = &picture->shape.format;
    if (!picture->profile && format->colors == 3 && wp_exif_says_adobe_rgb(picture->metadata.exif))
        picture->profile = wp_profile_new_from_gamma(3, 563.0 / 256, &adobe);
    if (picture->options.is_linear || wp_profile_is_linear(picture->profile))
        format->space = WP_LINEAR;
    else if (picture->profile)
        format->space = WP_PERCEPTUAL;
}

WpPicture *wp_picture_open(const char *path, WpFileOptions options, GError **error)
{
    g_autoptr(WpPicture) picture = g_new(WpPicture, 1);
    *picture = (WpPicture){path, .options = options, .white = 1, .contents = map_file(path, error)};
    picture->format = picture->contents ? recognise(picture->contents, error) : NULL;
    errno = 0;
    if (!picture->format || !picture->format->codec->open(picture, error))
        return NULL;
    if (!picture->orientation)
        picture->orientation = wp_exif_orientation(picture->metadata.exif);
    picture->shape = turned(picture->shape, picture->orientation);
    settle_colors(picture);
    return wp_image_check_size(picture->shape.width, picture->shape.height, error)
               ? g_steal_pointer(&picture)
               : NULL;
}

void wp_picture_free(WpPicture *picture)
{
    if (picture->codec_data)
        picture->format->codec->close(picture);
    wp_metadata_clear(&picture->metadata);
    wp_profile_free(picture->profile);
    g_bytes_unref(picture->contents);
    g_free(picture);
}

static bool decode(WpPicture *picture, const WpImage *room, GError **error)
{
    if (picture->options.is_lenient) /* for what is missing */
        memset(room->pixels, 0, wp_image_bytes(room));
    errno = 0;
    bool is_read = picture->format->codec->read(picture, room, error);
    g_clear_pointer(&picture->contents, g_bytes_unref);
    return is_read;
}

bool wp_picture_read(WpPicture *picture, const WpImage *room, GError **error)
{
    if (picture->orientation == 1)
        return decode(picture, room, error);
    WpImage shape = turned(*room, picture->orientation);
    g_autoptr(WpImage) stored = wp_image_new(shape.width, shape.height, shape.format, error);
    if (!stored || !decode(picture, stored, error))
        return false;
    wp_turn_upright(stored, picture->orientation, room);
    return true;
}
