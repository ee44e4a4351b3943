/* Finding stars, without the marks. */
#include "bench.h"
#include "tests/support/fields.h"

enum { WIDTH = 6000, HEIGHT = 4000, SPACING = 160 };

static double time_checked(Job job, const Field *field)
{
    double ms =
        median_ms(run_kernels, &job, job.backend->uses_host_memory ? HOST_SAMPLES : GPU_SAMPLES);
    if (count_matches(field->stars, last_findings()->list, 0.5) != field->stars->len)
        g_error("Stars are missing");
    return ms;
}

void print_stars_table(const Machine *machine)
{
    if (!row_is_wanted(machine, "stars"))
        return;
    g_auto(Field) field = field_new(WIDTH, HEIGHT, 0.1, 0.01, 1);
    field_scatter(&field, SPACING, 3, 50, 500);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("stars target=none", NULL);
    Job job = {machine->gpu, recipe, field.image, .frames = 1};
    double kernels = 0, whole = 0, one = 0, all = 0;
    if (machine->gpu) {
        g_auto(WpBuffer) src = wp_buffer_from_host(machine->gpu, wp_image_view(field.image));
        job.src = src.view;
        kernels = time_checked(job, &field);
    }
    if (!machine->kernels_only) {
        whole = machine->gpu ? median_ms(run_whole, &job, HOST_SAMPLES) : 0;
        job.src = wp_image_view(field.image);
        job.backend = machine->one_thread;
        one = time_checked(job, &field);
        job.backend = machine->all_threads;
        all = time_checked(job, &field);
    }
    printf("\n%u stars in %dx%d float grey. Times in ms.\n\n"
           "|  Kernels |  + PCIe  |    CPU 1 |  CPU all |\n"
           "|---------:|---------:|---------:|---------:|\n|",
           field.stars->len, WIDTH, HEIGHT);
    print_cell(kernels, 2);
    print_cell(whole, 1);
    print_cell(one, 0);
    print_cell(all, 0);
    g_print("\n");
}
