/* Opening and reading, in any format. */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <libxml/parser.h>

#include "codec.h"
#include "exif.h"
#include "orientation.h"

void wp_image_files_start(void)
{
    xmlInitParser();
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
        wp_refuse(error, "%s", cause ? cause : g_strerror(errno));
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
    wp_refuse(error, _("This is no PNG, JPEG, TIFF, WebP or FITS file, or it is damaged"));
    return NULL;
}

static WpImage turned(WpImage shape, int orientation)
{
    return wp_orientation_transposes(orientation)
               ? (WpImage){NULL, shape.height, shape.width, shape.format}
               : shape;
}

static void settle_colors(WpImageFile *image_file)
{
    static const WpPrimaries adobe = {{0.3127, 0.329}, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}};
    WpFormat *format = &image_file->shape.format;
    if (!image_file->profile && format->colors == 3 &&
        wp_exif_says_adobe_rgb(image_file->metadata.exif))
        image_file->profile = wp_profile_new_from_gamma(3, 563.0 / 256, &adobe);
    if (image_file->options.is_linear || wp_profile_is_linear(image_file->profile))
        format->space = WP_LINEAR;
    else if (image_file->profile)
        format->space = WP_PERCEPTUAL;
}

WpImageFile *wp_image_file_open(const char *path, WpFileOptions options, GError **error)
{
    g_autoptr(WpImageFile) image_file = g_new(WpImageFile, 1);
    *image_file = (WpImageFile){path, .options = options, .pages = 1, .white = 1,
                                .contents = map_file(path, error)};
    image_file->format = image_file->contents ? recognise(image_file->contents, error) : NULL;
    errno = 0;
    if (!image_file->format || !image_file->format->codec->open(image_file, error))
        return NULL;
    if (!image_file->orientation)
        image_file->orientation = wp_exif_orientation(image_file->metadata.exif);
    image_file->shape = turned(image_file->shape, image_file->orientation);
    settle_colors(image_file);
    return wp_image_check_size(image_file->shape.width, image_file->shape.height, error)
               ? g_steal_pointer(&image_file)
               : NULL;
}

void wp_image_file_free(WpImageFile *image_file)
{
    if (image_file->codec_data)
        image_file->format->codec->close(image_file);
    wp_metadata_clear(&image_file->metadata);
    wp_profile_free(image_file->profile);
    g_bytes_unref(image_file->contents);
    g_free(image_file);
}

static bool decode(WpImageFile *image_file, const WpImage *room, GError **error)
{
    if (image_file->options.is_lenient) /* for what is missing */
        memset(room->pixels, 0, wp_image_bytes(room));
    errno = 0;
    bool is_read = image_file->format->codec->read(image_file, room, error);
    g_clear_pointer(&image_file->contents, g_bytes_unref);
    return is_read;
}

bool wp_image_file_read(WpImageFile *image_file, const WpImage *room, GError **error)
{
    if (image_file->orientation == 1)
        return decode(image_file, room, error);
    WpImage shape = turned(*room, image_file->orientation);
    g_autoptr(WpImage) stored = wp_image_new(shape.width, shape.height, shape.format, error);
    if (!stored || !decode(image_file, stored, error))
        return false;
    wp_turn_upright(stored, image_file->orientation, room);
    return true;
}

bool wp_image_file_copy(const char *path, WpAtomicFile *file, GError **error)
{
    g_autoptr(GBytes) contents = map_file(path, error);
    if (contents)
        wp_atomic_file_write(file, g_bytes_get_data(contents, NULL),
                             (gint64)g_bytes_get_size(contents));
    return contents && wp_atomic_file_check(file, error);
}
