/* median, selective-blur and denoise beside NPP and OpenCV. */
#include "tests/support/photos.h"
#include "trial.h"

enum { WIDTH = 6000, HEIGHT = 4000, NOISE_LEVELS = 5 };

/* Their times depend on the picture, so it is copies of a photograph, with some noise. */
static WpImage *new_scene(WpFormat format)
{
    g_autoptr(WpImage) photo = find_photo(0);
    if (!photo)
        return patchy_image(WIDTH, HEIGHT, format);
    g_autoptr(WpImage) clean = wp_image_new(photo->width, photo->height, format, NULL);
    for (int y = 0; y < photo->height; y++)
        for (int x = 0; x < photo->width; x++)
            sample_set(clean, x, y, sample_get(photo, x, y));
    g_autoptr(WpImage) tile = with_noise(clean, NOISE_LEVELS / 255.0);
    WpImage *scene = wp_image_new(WIDTH, HEIGHT, format, NULL);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x += tile->width)
            memcpy(wp_image_at(scene, x, y), wp_image_at(tile, 0, y % tile->height),
                   MIN(tile->width, WIDTH - x) * wp_format_bytes(format));
    return scene;
}

typedef struct {
    const char *steps;
    const char *peer; /* what NPP and OpenCV call it, if they have it */
    int radius;
} Row;

/* NPP's bilateral has a square window and takes each colour alone, so it only comes close. */
static double npp_ms(const Trial *trial, Row row)
{
    enum { LEAST_DECIBELS = 30, MAX_RADIUS = 30 };
    bool is_median = g_strcmp0(row.peer, "median") == 0;
    const WpPeer *peer = trial->machine->peers;
    while (peer && peer->name && peer->work != (is_median ? WP_PEER_MEDIAN : WP_PEER_BILATERAL))
        peer++;
    if (!peer || !peer->name || !row.peer || !row.radius || row.radius > MAX_RADIUS ||
        trial->machine->kernels_only)
        return 0;
    PeerRun run = {peer, {trial->src.view, trial->dst.view, .size = row.radius}};
    double ms = median_ms(run_peer, &run, GPU_SAMPLES);
    download(trial->machine->gpu, trial->dst.view, trial->result);
    WpRect inside = {MAX_RADIUS, MAX_RADIUS, 1000, 1000};
    g_autoptr(WpImage) got = wp_image_crop(trial->result, inside, NULL);
    g_autoptr(WpImage) wanted = wp_image_crop(trial->wanted, inside, NULL);
    double decibels = psnr(got, wanted);
    if (is_median ? isinf(decibels) : decibels > LEAST_DECIBELS)
        return ms;
    g_printerr("%s: NPP's answer is off, at %.1f dB\n", row.steps, decibels);
    return 0;
}

static void print_row(Trial *trial, const char *precision, Row row)
{
    Figures ours = trial_measure(trial, row.steps);
    g_autofree char *arguments =
        g_strdup_printf("%s %s %d", trial->image->format.component == WP_U8 ? "uint8" : "float32",
                        row.peer ? row.peer : "", row.radius);
    printf("| %-32s | %-10s |", row.steps, precision);
    print_cell(ours.kernels, 2);
    print_cell(npp_ms(trial, row), 2);
    print_cell(ours.whole, 1);
    print_cell(ours.cpu, 0);
    print_cell(row.peer ? trial_ask_script(trial, "smoothing_peers.py", arguments) : 0, 0);
    print_cell(ours.gpu_copies, 2);
    print_cell(ours.cpu_copies, 2);
    g_print("\n");
}

static void print_rows(const Machine *machine, WpFormat format, const char *precision,
                       const Row *rows)
{
    g_auto(Trial) trial = {0};
    for (; rows->steps; rows++) {
        if (!row_is_wanted(machine, rows->steps))
            continue;
        if (!trial.image) {
            trial = trial_new(machine, new_scene(format));
            printf("\n%dx%d, whose copy takes %.3f. Times in ms, peaks in copies as floats.\n\n"
                   "| Step | Format | Kernels | NPP | + PCIe | CPU all | OpenCV | GPU peak | CPU "
                   "peak |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
                   WIDTH, HEIGHT, trial.copy_ms);
        }
        print_row(&trial, precision, *rows);
    }
}

static void print_quality(const Machine *machine)
{
    printf("\ndenoise at its defaults. Noise in levels, and the rest in dB.\n\n"
           "| Photograph | Noise | Estimate | Ours | OpenCV's best |\n|---|--:|--:|--:|--:|\n");
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("denoise", NULL);
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    static const int levels[] = {0, 10, 25};
    for (int i = 0; !machine->kernels_only && i < PHOTOS * 3; i++) {
        g_autoptr(WpImage) photo = find_photo(i / 3);
        if (!photo)
            continue;
        int level = levels[i % 3];
        g_autoptr(WpImage) noisy = with_noise(photo, level / 255.0);
        g_autoptr(WpResult) result =
            wp_run(devices, recipe, &(WpInput){.image = noisy}, NULL, NULL);
        g_autofree char *arguments = g_strdup_printf("%d", level);
        Trial pair = {machine, noisy, .wanted = photo};
        printf("| %-15s | %2d |", photo_name(i / 3), level);
        print_cell(255 * resolved_noise(result), 1);
        print_cell(psnr(result->image, photo), 2);
        print_cell(level ? trial_ask_script(&pair, "denoise_peers.py", arguments) : 0, 2);
        g_print("\n");
    }
}

void print_smoothing_tables(const Machine *machine)
{
    print_rows(machine, srgb8(3), "8-bit RGB",
               (const Row[]){{"median radius=1 shape=square", "median", 1},
                             {"median radius=2 shape=square", "median", 2},
                             {"median radius=3 shape=square", "median", 3},
                             {"median radius=5 shape=square", "median", 5},
                             {"median radius=10 shape=square", "median", 10},
                             {"median radius=50 shape=square", "median", 50},
                             {.steps = "median radius=2"},
                             {.steps = "median radius=2 percentile=25"},
                             {.steps = "median radius=10"},
                             {.steps = "median radius=50"},
                             {.steps = "median radius=100"},
                             {"selective-blur sigma=1", "bilateral", 3},
                             {"selective-blur sigma=3.33", "bilateral", 10},
                             {"selective-blur sigma=10", "bilateral", 30},
                             {.steps = "selective-blur sigma=11"},
                             {.steps = "selective-blur sigma=30"},
                             {.steps = "selective-blur sigma=100"},
                             {"denoise", "denoise", 0},
                             {.steps = "denoise noise=0.1"},
                             {.steps = "denoise noise=0.2"},
                             {0}});
    print_rows(machine, format_of(WP_FLOAT, WP_PERCEPTUAL, 3), "Float RGB",
               (const Row[]){{"median radius=1 shape=square", "median", 1},
                             {"median radius=2 shape=square", "median", 2},
                             {.steps = "median radius=3"},
                             {.steps = "median radius=10"},
                             {.steps = "median radius=50"},
                             {.steps = "median radius=100"},
                             {.steps = "denoise"},
                             {0}});
    if (row_is_wanted(machine, "photographs"))
        print_quality(machine);
}
