#include "kernel-load.h"

#include <glib/gi18n-lib.h>

#include "core/backend/cpu/cpu.h"
#include "core/backend/primitives/pointwise.h"

static WpKernel *load_file(const char *path, GError **error)
{
    /* Opening a pipe could wait for ever. */
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        wp_refuse(error, "%s",
                  g_file_test(path, G_FILE_TEST_EXISTS) ? _("this is not an ordinary file")
                                                        : _("there is no such file"));
        return NULL;
    }
    /* Mapped, so that a huge file given by mistake fails at its first line. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    return file ? wp_kernel_read_table(g_mapped_file_get_contents(file),
                                       g_mapped_file_get_length(file), error)
                : NULL;
}

/* The stored values count, since they are what the colour picker shows. */
static WpKernel *from_image(const WpImage *image, GError **error)
{
    if (!wp_kernel_check_size(image->width, image->height, error))
        return NULL;
    g_autoptr(WpBackend) cpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    WpView pixels = wp_view_premultiplied(wp_image_view(image));
    g_auto(WpBuffer) gray = wp_buffer_new(cpu, wp_view_gray(pixels));
    wp_pointwise(cpu, (WpPointwise){.kind = WP_POINTWISE_LUMINANCE}, &pixels, 1, &gray.view);
    if (!wp_backend_finish(cpu, error))
        return NULL;

    size_t count = (size_t)image->width * image->height;
    double *weights = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = ((const float *)gray.view.pixels)[i];
    return wp_kernel_new(image->width, image->height, weights, error);
}

static WpKernel *load_layer(const char *name, const WpFrontEnd *front_end, GError **error)
{
    if (!front_end || !front_end->find_kernel) {
        wp_refuse(error, _("there are no layers here"));
        return NULL;
    }
    g_autoptr(WpImage) image = front_end->find_kernel(name, front_end->data, error);
    return image ? from_image(image, error) : NULL;
}

WpKernel *wp_kernel_load(const char *text, const WpFrontEnd *front_end, GError **error)
{
    if (g_str_has_prefix(text, WP_KERNEL_FILE))
        return load_file(text + strlen(WP_KERNEL_FILE), error);
    if (g_str_has_prefix(text, WP_LAYER_PREFIX))
        return load_layer(text + strlen(WP_LAYER_PREFIX), front_end, error);
    bool is_named = g_ascii_isalpha(*text) || strpbrk(text, ":\\") || *text == '/';
    return is_named ? wp_kernel_from_shape(text, error) : wp_kernel_read_inline(text, error);
}

WpKernel *wp_kernel_from_array(int width, int count, const double *values, GError **error)
{
    if (width < 1 || count < 1 || count % width != 0) {
        wp_refuse(error,
                  g_dngettext(GETTEXT_PACKAGE, "%d value does not fill rows of width %d",
                              "%d values do not fill rows of width %d", count),
                  count, width);
        return NULL;
    }
    return wp_kernel_new(width, count / width, g_memdup2(values, count * sizeof *values), error);
}
