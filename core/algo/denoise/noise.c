#include "noise.h"

#include "core/algo/quantile.h"
#include "core/backend/primitives/measure-blocks.h"

/* Of the blocks. The calmest show the noise with the least of the picture. */
#define CALM_SHARE 0.125

/* Where more of the blocks are blank, the image is a drawing or a page, and has no noise. */
#define MOST_BLANK 0.4

/* Of a block's values: so many clipped ones do not matter, and so many make it blank. */
#define FEW_CLIPPED 0.02
#define MOSTLY_CLIPPED 0.7

/* A camera's noise of colour is smooth, and much of it lies below the bands. */
#define CHROMA_WEIGHT 0.35

/* Clipping a share of Gaussian noise takes about this many times that share off its deviation. */
#define CLIPPING_LOSS 0.83

/* Deviations. */
typedef struct {
    double luma[WP_BANDS], chroma[WP_BANDS];
} Spectrum;

static double power_of(double luma, double chroma)
{
    return (luma + 2 * CHROMA_WEIGHT * chroma) / (1 + 2 * CHROMA_WEIGHT);
}

/* Without the band `but`. */
static float power_beside(const WpBlock *block, int but)
{
    double sum = 0;
    for (int band = 0; band < WP_BANDS; band++)
        sum += band == but ? 0 : power_of(block->luma[band], block->chroma[band]);
    return (float)sum;
}

/* Moves those that can show noise to the front, and returns their number. Clipping hides some. */
static int keep_telling(WpBlock *blocks)
{
    float clipped[WP_BLOCKS];
    int count = 0, blank = 0, kept = 0;
    for (int i = 0; i < WP_BLOCKS; i++) {
        float power = power_beside(&blocks[i], WP_BANDS);
        if (power == 0 || (isfinite(power) && blocks[i].clipped > MOSTLY_CLIPPED)) {
            blank++;
        } else if (isfinite(power)) {
            clipped[count] = blocks[i].clipped;
            blocks[count++] = blocks[i];
        }
    }
    if (blank >= MOST_BLANK * (blank + count))
        return 0;
    double most = fmax(FEW_CLIPPED, wp_quantile(clipped, count, 0.25));
    for (int i = 0; i < count; i++)
        if (blocks[i].clipped <= most)
            blocks[kept++] = blocks[i];
    return kept;
}

/* The other bands choose the blocks, or the choice would favour noise that is low by chance. */
static void measure_band(const WpBlock *blocks, int count, WpBand band, Spectrum *spectrum)
{
    float powers[WP_BLOCKS];
    for (int i = 0; i < count; i++)
        powers[i] = power_beside(&blocks[i], band);
    float most = wp_quantile(powers, count, CALM_SHARE);
    double luma = 0, chroma = 0, chosen = 0;
    for (const WpBlock *block = blocks; block < blocks + count; block++) {
        if (power_beside(block, band) <= most) {
            double kept = pow(1 - CLIPPING_LOSS * block->clipped, 2);
            luma += block->luma[band] / kept;
            chroma += block->chroma[band] / kept;
            chosen++;
        }
    }
    spectrum->luma[band] = sqrt(luma / chosen);
    spectrum->chroma[band] = sqrt(chroma / chosen);
}

/* The constants here and below are fitted to photographs, as docs/methods.md tells. */
static double white_noise(Spectrum spectrum, int colors)
{
    const double *luma = spectrum.luma, *chroma = spectrum.chroma;
    /* Texture fades towards the high band, and leaves about a tenth there. */
    double high = pow(luma[WP_BAND_HIGH], 2), middle = pow(luma[WP_BAND_MIDDLE], 2);
    double power = fmax(high - 0.1 * fmax(middle - high, 0), high / 2);
    if (colors == 1)
        return sqrt(power);
    /* It is mostly in the brightness, so white noise of colour is the better witness. */
    bool is_textured = middle > 1.3 * high;
    bool is_white = chroma[WP_BAND_HIGH] > 0.8 * chroma[WP_BAND_MIDDLE] &&
                    chroma[WP_BAND_HIGH] > 0.3 * luma[WP_BAND_HIGH];
    double of_color = pow(chroma[WP_BAND_HIGH], 2);
    return sqrt(power_of(is_textured && is_white ? fmin(power, of_color) : power, of_color));
}

/* Demosaicing and JPEG leave little in the high band. Unlike texture, such noise is colourful. */
static double camera_noise(Spectrum spectrum)
{
    const double *luma = spectrum.luma, *chroma = spectrum.chroma;
    if (!(chroma[WP_BAND_HIGH] < 0.7 * chroma[WP_BAND_MIDDLE]))
        return 0;
    double trust = CLAMP((chroma[WP_BAND_LOW] / luma[WP_BAND_LOW] - 0.22) / 0.13, 0, 1);
    return trust * fmin(1.1 * luma[WP_BAND_MIDDLE], 1.5 * chroma[WP_BAND_LOW]);
}

double wp_round_estimate(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.1e", value), NULL);
}

double wp_estimate_noise(WpBackend *backend, const WpView *image)
{
    g_autofree WpBlock *blocks = g_new0(WpBlock, WP_BLOCKS);
    g_auto(WpBuffer) found =
        wp_buffer_new_floats(backend, sizeof *blocks / sizeof(float), WP_BLOCKS);
    wp_measure_blocks(backend, (WpBlockSurvey){*image, found.view.pixels});
    wp_backend_read(backend, &found.view, blocks);
    int count = keep_telling(blocks);
    if (!count)
        return 0;
    Spectrum spectrum;
    for (WpBand band = 0; band < WP_BANDS; band++)
        measure_band(blocks, count, band, &spectrum);
    return wp_round_estimate(
        fmax(white_noise(spectrum, image->format.colors), camera_noise(spectrum)));
}
