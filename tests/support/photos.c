#include "photos.h"

#include "fields.h"
#include "mazes.h"

const char *photo_name(int index)
{
    static const char *const names[] = {"astronaut", "chelsea", "coffee", "ihc", "motorcycle_left"};
    return names[index];
}

WpImage *find_photo(int index)
{
    g_autofree char *folder = g_path_get_dirname(photo_path());
    g_autofree char *path = g_strdup_printf("%s/%s.png", folder, photo_name(index));
    return g_file_test(path, G_FILE_TEST_EXISTS) ? read_png(path) : NULL;
}

WpImage *load_photo(int index)
{
    WpImage *photo = find_photo(index);
    if (!photo)
        g_test_skip("scikit-image's photographs are missing");
    return photo;
}

WpImage *with_noise(const WpImage *image, double deviation)
{
    WpImage *noisy = wp_image_new(image->width, image->height, image->format, NULL);
    g_auto(Field) noise = field_new(3 * image->width, image->height, 0, deviation, 1);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Color color = sample_get(image, x, y);
            for (int c = 0; c < 3; c++)
                color.v[c] += *field_at(&noise, 3 * x + c, y);
            sample_set(noisy, x, y, color);
        }
    }
    return noisy;
}

double psnr(const WpImage *got, const WpImage *wanted)
{
    double squares = 0;
    for (int y = 0; y < got->height; y++) {
        for (int x = 0; x < got->width; x++) {
            Color a = sample_get(got, x, y), b = sample_get(wanted, x, y);
            for (int c = 0; c < 3; c++)
                squares += pow(a.v[c] - b.v[c], 2);
        }
    }
    return -10 * log10(squares / 3 / got->width / got->height);
}

double resolved_noise(const WpResult *result)
{
    const WpOptions *options = &wp_recipe_step(result->recipe, 0)->options;
    return wp_options_number(options, wp_params_find(options->params, "noise"));
}

void check_pixels_stay_apart(Device *device, const char *steps)
{
    static const Color odd[] = {{{NAN, 0.5, 0.5, 1}},
                                {{0.5, INFINITY, 0.5, 1}},
                                {{0.5, 0.5, -3e38, 1}},
                                {{0.1, 0.9, 0.1, 0}},
                                {{NAN, NAN, NAN, 0}}};
    g_autoptr(WpImage) image = image_filled(45, 30, floats(4), (Color){{0.6, 0.2, 0.1, 1}});
    for (int i = 0; i < 5; i++)
        image_fill_box(image, 9 * i, 5 * i, 1 + 2 * i, 1 + i, odd[i]);
    g_autofree char *text = g_strconcat(steps, " space=linear edge=zero", NULL);
    g_autoptr(WpImage) result = run_steps(device, text, image);
    for (int i = 0; i < 45 * 30 * 4; i++) {
        float before = ((float *)image->pixels)[i], after = ((float *)result->pixels)[i];
        g_assert_true(isnan(before) ? isnan(after) : after == before);
    }
}
