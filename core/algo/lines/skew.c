/* The tilt of a page or a building, from the angles of its lines. */
#include "lines.h"

/* Lines this many degrees apart still support each other a little. */
#define WIDTH 0.75

enum { STEPS_A_DEGREE = 8, STEPS = 90 * STEPS_A_DEGREE, ROUNDS = 20 };

static double support(WpLine line, double tilt)
{
    double share = remainder(line.theta - tilt, 90) / WIDTH;
    return fabs(share) < 1 ? line.votes * (1 - share * share) * (1 - share * share) : 0;
}

/* By their votes, the many lines of a text outweigh a scan's few long borders. */
static double find_commonest(const WpLine *lines, guint count)
{
    double totals[STEPS] = {0};
    int best = 0, reach = (int)(WIDTH * STEPS_A_DEGREE) + 1;
    for (guint i = 0; i < count; i++) {
        int own = (int)(lines[i].theta * STEPS_A_DEGREE) + STEPS;
        for (int step = own - reach; step <= own + reach; step++)
            totals[step % STEPS] += support(lines[i], (double)step / STEPS_A_DEGREE);
    }
    for (int step = 1; step < STEPS; step++)
        best = totals[step] > totals[best] ? step : best;
    return (double)best / STEPS_A_DEGREE;
}

double wp_lines_skew(const GArray *list)
{
    const WpLine *lines = (const WpLine *)list->data;
    double tilt = find_commonest(lines, list->len), shift = 1;
    for (int round = 0; round < ROUNDS && fabs(shift) > 1e-5; round++) {
        double total = 0, moment = 0;
        for (guint i = 0; i < list->len; i++) {
            double weight = support(lines[i], tilt) * lines[i].votes; /* long ones are surer */
            total += weight;
            moment += weight * remainder(lines[i].theta - tilt, 90);
        }
        tilt += shift = total > 0 ? moment / total : 0;
    }
    return round(remainder(tilt, 90) * 1e4) / 1e4 + 0.0;
}
