#include "kernel-picture.h"

enum { SIDE = 96, CHANNELS = 3 };

/* A sum below this share of the weights is only their rounding. */
#define ROUNDING 1e-6

GtkWidget *wp_kernel_picture_new(void)
{
    GtkWidget *box = wp_hbox_new(WP_MARGIN), *image = wp_pack(box, gtk_image_new());
    gtk_widget_set_size_request(image, SIDE, SIDE);
    gtk_widget_set_tooltip_text(image, _("Positive weights are white, and negative ones red"));
    g_object_set_data(G_OBJECT(box), "image", image);
    g_object_set_data(G_OBJECT(box), "caption", wp_pack_wide(box, wp_label_new(NULL)));
    return box;
}

/* The weight of the greatest size under a pixel, so that a thin line stays in view. A large kernel
 * is sampled, since this runs on the UI thread. */
static double weight_under(const WpKernel *kernel, int x, int y, double scale)
{
    double greatest = 0;
    int stride = (int)(scale / 4) + 1;
    for (int v = (int)(y * scale);
         v < MIN(MAX((int)((y + 1) * scale), (int)(y * scale) + 1), kernel->height); v += stride)
        for (int u = (int)(x * scale);
             u < MIN(MAX((int)((x + 1) * scale), (int)(x * scale) + 1), kernel->width); u += stride)
            if (fabs(kernel->weights[(size_t)v * kernel->width + u]) > fabs(greatest))
                greatest = kernel->weights[(size_t)v * kernel->width + u];
    return greatest;
}

static GdkPixbuf *draw(const WpKernel *kernel)
{
    double scale = (double)MAX(kernel->width, kernel->height) / SIDE, most = DBL_MIN;
    int width = MAX(1, (int)lround(kernel->width / scale)),
        height = MAX(1, (int)lround(kernel->height / scale));
    g_autofree double *weights = g_new(double, width *height);
    for (int at = 0; at < width * height; at++) {
        weights[at] = weight_under(kernel, at % width, at / width, scale);
        most = MAX(most, fabs(weights[at]));
    }
    GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, width, height);
    for (int at = 0; at < width * height; at++) {
        guchar *pixel = gdk_pixbuf_get_pixels(pixbuf) +
                        at / width * gdk_pixbuf_get_rowstride(pixbuf) + at % width * CHANNELS;
        pixel[0] =
            (guchar)wp_quantize(wp_to_perceptual((float)(fabs(weights[at]) / most)), UINT8_MAX);
        pixel[1] = pixel[2] = weights[at] > 0 ? pixel[0] : pixel[0] / 4;
    }
    return pixbuf;
}

void wp_kernel_picture_set(GtkWidget *picture, const WpKernel *kernel)
{
    g_autoptr(GObject) pixbuf = kernel ? G_OBJECT(draw(kernel)) : NULL;
    double sum = kernel && fabs(kernel->sum) > ROUNDING * kernel->magnitude ? kernel->sum : 0;
    g_autofree char *caption = kernel ? g_strdup_printf(_("%d × %d weights\nSum: %.6g"),
                                                        kernel->width, kernel->height, sum)
                                      : NULL;
    gtk_image_set_from_pixbuf(g_object_get_data(G_OBJECT(picture), "image"), GDK_PIXBUF(pixbuf));
    gtk_label_set_text(g_object_get_data(G_OBJECT(picture), "caption"), caption);
}
