#include "examples.h"

#include "tests/support/fields.h"

static const char *const edges[] = {"clamp", "mirror", "wrap", "zero"};

/* Stars, straight edges and closed regions: something for each step that finds things. */
static WpImage *new_scene(int width, int height)
{
    g_auto(Field) field = field_new(width, height, 0.1, 0.002, 1);
    for (int i = 1; i <= 3; i++) {
        field_add(&field, width * i / 4.0 + 0.3, height / 4.0, 3, 100.0 * i);
        field_add(&field, width * i / 4.0 - 9.6, height / 11.0, 3, 350 + 100.0 * i);
    }
    WpImage *scene = image_filled(width, height, srgb8(4), (Color){{0}});
    for (int i = 0; i < width * height; i++) {
        double level = *field_at(&field, i % width, i / width);
        sample_set(scene, i % width, i / width, (Color){{level, level, level, 1}});
    }
    image_fill_box(scene, width / 8, height / 2, width * 3 / 4, height / 3,
                   (Color){{1, 0.8, 0, 1}});
    image_fill_box(scene, 0, height - height / 12, width, 1, (Color){{1, 1, 1, 1}});
    return scene;
}

/* A depth map of slopes and steps, and three strokes. */
static void put_example_layers(int side)
{
    WpImage *steps = image_filled(side, side, srgb8(1), (Color){{0}});
    for (int i = 0; i < side * side; i++)
        steps->pixels[i] = (guint8)((i % side / 37 + i / side / 29) % 3 * 100 + i % side % 50);
    put_layer("steps", steps, 0, 0);
    WpImage *strokes = image_filled(side / 2, side, srgb8(4), (Color){{0}});
    for (int i = 0; i < 3; i++)
        image_fill_box(strokes, 9 + i * side / 6, 5 + i * side / 4, 9, 12,
                       (Color){{i == 0, i == 1, i == 2, 1}});
    put_layer("strokes", strokes, 3, -2);
}

static char *spell(const WpOp *op, const char *options, const char *edge)
{
    return g_strconcat(op->role == WP_ROLE_FLATTENS ? "blur sigma=1 " : "", op->name, " ", options,
                       edge ? " edge=" : NULL, edge, NULL);
}

static bool has_reach(const WpOp *op, const char *options)
{
    g_autofree char *steps = spell(op, options, NULL);
    g_autoptr(WpRecipe) recipe = prepare_steps(steps, NULL);
    return op->reach && op->reach(&wp_recipe_last_step(recipe)->options).x < WP_MAX_SIDE;
}

/* A filter with a reach gets noise, in colour and in grey by turns. */
void check_examples(Device *device, ExampleCheck *check, Sizing sizing)
{
    int height = (int)sqrt(sizing.pixels * 0.75) | 1, width = sizing.pixels / height | 1;
    g_autoptr(WpImage) scene = new_scene(2 * width, 2 * height);
    g_autoptr(WpImage) color = image_noise(width, height, floats(4), 1);
    g_autoptr(WpImage) gray = image_noise(2 * height + 1, 2 * width + 1, floats(1), 2);
    put_example_layers(2 * width + 1);
    int turn = 0;
    for (const WpOp *const *op = wp_ops; *op; op++) {
        bool has_edge = wp_params_find((*op)->params, "edge") >= 0;
        for (const char *const *options = (*op)->examples; *options; options++, turn++) {
            bool is_local = has_reach(*op, *options);
            int count = has_edge && is_local && sizing.at_each_edge ? G_N_ELEMENTS(edges) : 1;
            for (int i = 0; i < count; i++) {
                g_autofree char *steps =
                    spell(*op, *options, has_edge ? edges[(turn + i) % 4] : NULL);
                g_test_message("%s", steps);
                const WpImage *noise = (turn / 4 + turn + i) % 2 ? color : gray;
                check(device, (Example){*op, steps, is_local ? noise : scene, is_local});
            }
        }
    }
}

static void assert_close(double got, double wanted, const char *steps)
{
    if (isnan(got) != isnan(wanted) || fabs(got - wanted) > 1e-3 * fmax(1, fabs(wanted)))
        g_error("%s finds %g, not %g", steps, got, wanted);
}

static void assert_findings_agree(const WpFindings *got, const WpFindings *wanted,
                                  const char *steps)
{
    for (int i = 0; i < WP_MAX_NUMBERS; i++)
        assert_close(got->numbers[i], wanted->numbers[i], steps);
    if (!wanted->list)
        return;
    g_assert_cmpuint(wanted->list->len, >, 0);
    g_assert_cmpuint(got->list->len, ==, wanted->list->len);
    for (guint i = 0; i < wanted->list->len; i++)
        assert_close(g_array_index(got->list, double, i), g_array_index(wanted->list, double, i),
                     steps);
}

void assert_results_agree(const WpResult *got, const WpResult *wanted, const char *steps)
{
    g_autofree char *resolved = wp_recipe_steps_to_text(got->recipe);
    g_autofree char *expected = wp_recipe_steps_to_text(wanted->recipe);
    g_assert_cmpstr(resolved, ==, expected);
    for (guint i = 0; i < wanted->recipe->steps->len; i++)
        assert_findings_agree(&got->findings[i], &wanted->findings[i], steps);

    g_assert_cmpuint(wp_image_bytes(got->image), ==, wp_image_bytes(wanted->image));
    if (wanted->image->format.component != WP_U8)
        return assert_same_floats(got->image, wanted->image, steps);
    for (size_t i = 0; i < wp_image_bytes(wanted->image); i++)
        if (abs(got->image->pixels[i] - wanted->image->pixels[i]) > 1)
            g_error("%s: byte %zu is %d, not %d", steps, i, got->image->pixels[i],
                    wanted->image->pixels[i]);
}
