/* Writing a result, in any format. */
#include <errno.h>

#include "codec.h"
#include "core/backend/cpu/convert.h"
#include "core/maths/pixel/level.h"
#include "exif.h"
#include "orientation.h"
#include "values.h"

static bool is_fits(const WpFileFormat *format)
{
    return format == &wp_file_formats[WP_FILE_FITS];
}

static WpComponent saved_precision(const WpImageFile *source, const WpFileFormat *format,
                                   unsigned changes)
{
    if (source->options.precision != WP_KEEP_PRECISION)
        return (WpComponent)source->options.precision;
    if (is_fits(format) && source->shape.format.space != WP_LINEAR)
        return WP_FLOAT; /* linear integers would lose the shadows */
    if (is_fits(source->format) && changes & WP_REPLACED)
        return MIN(WP_FLOAT, format->deepest);
    return MIN(source->precision, format->deepest);
}

static WpSpace saved_space(const WpImageFile *source, const WpSaving *saving)
{
    if (is_fits(saving->format))
        return WP_LINEAR;
    if (source->profile && !(saving->changes & WP_REPLACED)) /* which must go on describing them */
        return source->shape.format.space;
    return saving->precision >= WP_HALF || source->options.is_linear ? WP_LINEAR : WP_PERCEPTUAL;
}

static unsigned find_changes(const WpImageFile *source, const WpSaving *saving)
{
    WpFormat old = source->shape.format, new = saving->shape.format;
    bool is_recolored =
        saving->changes & WP_REPLACED || new.space != old.space || new.colors != old.colors;
    bool is_recoded = source->is_unpacked || saving->format != source->format ||
                      saving->precision != source->precision || saving->is_bilevel ||
                      wp_format_channels(new) != wp_format_channels(old);
    return (source->orientation > 1 ? WP_TURNED : 0) |
           (wp_orientation_transposes(source->orientation) ? WP_TRANSPOSED : 0) |
           (is_recoded ? WP_RECODED : 0) | (is_recolored ? WP_RECOLORED : 0);
}

WpSaving wp_saving_plan(const WpImageFile *source, WpImage result, const WpFileFormat *format,
                        unsigned changes)
{
    WpSaving saving = {format,
                       saved_precision(source, format, changes),
                       result,
                       changes,
                       source->options.is_bilevel,
                       NULL};
    WpFormat *saved = &saving.shape.format;
    saving.shape.pixels = NULL;
    saved->component = saving.precision;
    if (is_fits(format))
        saved->component = source->shape.format.component == WP_DOUBLE ? WP_DOUBLE : WP_FLOAT;
    if (format == &wp_file_formats[WP_FILE_WEBP])
        saved->colors = 3;
    saved->space = saved_space(source, &saving);
    if (saving.is_bilevel)
        *saved = (WpFormat){WP_U8, WP_PERCEPTUAL, 1, false};
    saving.changes |= find_changes(source, &saving);
    return saving;
}

bool wp_saving_check(const WpImageFile *source, const WpSaving *saving, GError **error)
{
    const WpImage *shape = &saving->shape;
    if (is_fits(saving->format) && shape->format.has_alpha)
        return wp_refuse(error, _("The result has transparency, which FITS cannot hold"));
    if (wp_image_file_count_results(source) > 1 && !saving->format->holds_pages)
        return wp_refuse(error,
                         _("The file has %d pages, and %s holds only one; TIFF holds them all"),
                         source->pages, saving->format->name);
    if (MAX(shape->width, shape->height) <= saving->format->longest_side)
        return true;
    return wp_refuse(error, _("The result is %d×%d, and %s holds at most %d pixels a side"),
                     shape->width, shape->height, saving->format->name,
                     saving->format->longest_side);
}

void wp_image_file_update_metadata(WpImageFile *source, const WpSaving *saving)
{
    WpMetadata *metadata = &source->metadata;
    if (source->format && saving->format != source->format) {
        wp_metadata_lose(metadata, _("its format, %s, which its name does not give"),
                         source->format->name);
        g_clear_pointer(&metadata->blocks, g_array_unref);
        if (wp_exif_resolution(metadata->exif).x > 0)
            metadata->resolution = wp_exif_resolution(metadata->exif);
    }
    wp_metadata_update(metadata, &saving->shape, saving->changes);
    if (saving->format == source->format && saving->format->codec->update_metadata)
        saving->format->codec->update_metadata(source, saving);
}

static bool encode(WpEncoding job, GError **error)
{
    g_autoptr(GError) fault = NULL;
    errno = 0;
    bool is_written = job.saving->format->codec->write(job, &fault);
    if (!wp_atomic_file_check(job.file, error)) /* which knows the cause better */
        return false;
    if (!is_written)
        g_propagate_error(error, g_steal_pointer(&fault));
    return is_written;
}

/* By its brightness on white paper. */
static WpImage *to_gray(const WpImage *image, const WpProfile *profile, WpFormat saved,
                        GError **error)
{
    WpFormat colors = {WP_U8, WP_PERCEPTUAL, image->format.colors, image->format.has_alpha};
    g_autoptr(WpImage) bytes = wp_image_convert(image, colors, profile, error);
    WpImage *gray = bytes ? wp_image_new(image->width, image->height, saved, error) : NULL;
    for (size_t i = 0; gray && i < wp_image_bytes(gray); i++) {
        WpLevel level = wp_level_at(&(WpLevels){wp_image_view(bytes), NULL}, colors, i);
        gray->pixels[i] = wp_level_over(level, WP_WHITE) >> CHAR_BIT;
    }
    return gray;
}

bool wp_image_file_write(const WpImageFile *source, const WpSaving *saving, WpImage *image,
                         WpAtomicFile *file, GError **error)
{
    WpFormat saved = saving->shape.format;
    bool is_light = !(saving->changes & WP_REPLACED);
    if (!is_light) /* no curve applies to coverage or votes */
        image->format.space = saved.space;
    const WpProfile *profile = is_light ? source->profile : NULL;
    bool is_ready = wp_format_equals(saved, image->format);
    g_autoptr(WpImage) converted = is_ready ? NULL
                                   : saving->is_bilevel
                                       ? to_gray(image, profile, saved, error)
                                       : wp_image_convert(image, saved, profile, error);
    image = is_ready ? image : converted;
    if (!image)
        return false;
    if (is_light && !is_fits(saving->format) && saved.component >= WP_FLOAT)
        wp_image_scale(image, source->white);

    profile = saving->is_bilevel ? NULL : profile;
    bool was_gray = profile && wp_profile_colors(profile) != saved.colors;
    g_autoptr(WpProfile) for_rgb = was_gray ? wp_profile_for_rgb(profile) : NULL;
    return encode((WpEncoding){source, saving, image, was_gray ? for_rgb : profile, file}, error);
}
