#include "stock-presets.h"

#include <glib/gi18n-lib.h>

#include "core/base/error.h"

const WpStockPreset wp_stock_presets[] = {
    {N_("Blur Background"), N_("Select the background first; the subject gets no halo"),
     "blur sigma=10 inside=yes"},
    {N_("Bokeh"), N_("Turns lights into hexagons"), "lens-blur radius=12 blades=6 highlights=6"},
    {N_("Motion Streak"), N_("Smears the picture sideways, as in a pan"),
     "convolve kernel=motion:40,0"},
    {N_("Rain Streaks"), N_("Smears the picture up and down"), "box-blur radius=0 radius-y=30"},
    {N_("Glow"), N_("Lays a soft copy over the picture"),
     "blur sigma=12 flatten mode=screen opacity=70"},
    {N_("Sharpen for the Screen"),
     N_("Brings out the finest detail of a picture that was scaled down"),
     "unsharp sigma=0.7 amount=0.9"},
    {N_("Local Contrast"), N_("Gives depth to a flat picture"), "unsharp sigma=40 amount=0.35"},
    {N_("High Pass"), N_("The detail on grey; set its layer to Overlay or Linear light"),
     "unsharp sigma=4 channels=each show=detail"},
    {N_("Undo Camera Shake"), N_("Fit the length and the angle to the trail of a small light"),
     "deconvolve kernel=motion:9,0 iterations=30"},
    {N_("Smooth Skin"), N_("Evens out skin, and keeps edges and some texture"),
     "selective-blur sigma=5 range=0.07 flatten opacity=70"},
    {N_("Watercolour"), N_("Melts texture into even areas, and keeps their edges"),
     "selective-blur sigma=9 range=0.15"},
    {N_("Remove Colour Noise"), N_("Takes out coloured speckles, and keeps some grain"),
     "denoise strength=0.6 color-strength=2"},
    {N_("Remove Dust"), N_("Takes out specks and hot pixels"), "median radius=1 shape=square"},
    {N_("Outlines"), N_("The edges, bright on black"), "sobel sigma=1 gain=4 channels=gray"},
    {N_("Main Edges"), N_("Thin lines along the large shapes, without their texture"),
     "canny sigma=3"},
    {N_("Straight Edges"), N_("Marks straight edges from end to end"),
     "hough show=segments max-lines=100"},
    {N_("Night Lights"), N_("Lights the roads of an aerial photograph, and darkens the rest"),
     "convolve kernel=0.15 normalize=no alpha=keep hough show=segments max-lines=300 color=#ffb000 "
     "width=3 "
     "blur sigma=2 flatten mode=add convert=yes"},
    {N_("Clean a Scan"), N_("Makes the paper white and the lines level"),
     "background mode=divide straighten"},
    {N_("Level a Photo"), N_("Turns it until it is level, and zooms in to fill the corners"),
     "straighten corners=zoom"},
    {N_("Even Out the Sky"), N_("Takes off gradients and vignetting"), "background"},
    {N_("Mark the Stars"), N_("Measures their width, and then finds them"), "stars fwhm=auto"},
    {N_("Flat a Page"), N_("Gives each region of line art a colour of its own"),
     "fill regions=all threshold=60 close-gaps=8 grow=2 min-region=40 ink=keep convert=yes"},
    {0},
};

static char *fold(const char *name)
{
    g_autofree char *text = g_utf8_make_valid(name, -1);
    return g_strdelimit(g_utf8_casefold(text, -1), "-_", ' ');
}

const WpStockPreset *wp_stock_preset_find(const char *name, GError **error)
{
    g_autofree char *wanted = fold(name);
    g_autoptr(GString) names = g_string_new(NULL);
    for (const WpStockPreset *preset = wp_stock_presets; preset->name; preset++) {
        g_autofree char *english = fold(preset->name), *translated = fold(_(preset->name));
        if (g_str_equal(wanted, english) || g_str_equal(wanted, translated))
            return preset;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", preset->name);
    }
    wp_refuse(error, _("%s: unknown preset. The presets are %s"), name, names->str);
    return NULL;
}
