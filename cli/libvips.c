#include "libvips.h"

static void ignore(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                   G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

bool wp_pictures_start(const char *program, GError **error)
{
    /* Its warnings name no file, and are about tags that it does not know. */
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, NULL);
    if (VIPS_INIT(program) != 0)
        return wp_picture_refuse(error, vips_error_buffer());
    vips_cache_set_max(0);
    vips_concurrency_set(1); /* the files have a thread each */
    return true;
}

/* libvips has one buffer for the errors of all threads. So what fails is done again, alone. */
static GRWLock errors;

bool wp_vips_try(int (*attempt)(void *data), void *data, const char *what, GError **error)
{
    g_rw_lock_reader_lock(&errors);
    int status = attempt(data);
    g_rw_lock_reader_unlock(&errors);
    if (status == 0)
        return true;

    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&errors);
    vips_error_clear();
    if (attempt(data) == 0)
        return true;
    const char *words = vips_error_buffer();
    g_set_error(error, WP_ERROR, WP_ERROR_INPUT, *words ? "%s (%.*s)" : "%s", what,
                (int)strcspn(words, "\n"), words);
    return false;
}

/* A source takes the name as it is, while a loader would read "a[1].png" as having options. */
const WpFileFormat *wp_vips_find_format(const char *path)
{
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&errors);
    g_autoptr(WpVipsSource) source = vips_source_new_from_file(path);
    for (int i = 0; source && i < WP_FILE_FORMATS; i++)
        if (vips_foreign_is_a_source(wp_file_formats[i].loader, source))
            return &wp_file_formats[i];
    return NULL;
}

VipsImage *wp_vips_wrap(const WpImage *image)
{
    static const VipsBandFormat types[] = {[WP_U8] = VIPS_FORMAT_UCHAR,
                                           [WP_U16] = VIPS_FORMAT_USHORT,
                                           [WP_U32] = VIPS_FORMAT_UINT,
                                           [WP_FLOAT] = VIPS_FORMAT_FLOAT,
                                           [WP_DOUBLE] = VIPS_FORMAT_DOUBLE};
    return vips_image_new_from_memory(image->pixels, wp_image_bytes(image), image->width,
                                      image->height, wp_format_channels(image->format),
                                      types[image->format.component]);
}

static void close_picture(WpPicture *picture)
{
    g_clear_object(&picture->vips_pixels);
    g_clear_object(&picture->vips_metadata);
}

const WpCodec wp_vips_codec = {wp_vips_open, wp_vips_read, wp_vips_write, close_picture};
