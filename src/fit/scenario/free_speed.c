#include "fit/scenario/free_speed.h"

#include "fit/scenario/demand.h"
#include "run/wording.h"
#include "sim/settings.h"

/* Weidmann: v = v0 (1 - exp(-GAMMA (1/density - 1/JAM))). */
static const double GAMMA_PER_M2 = 1.913, JAM_PER_M2 = 5.4, BRISK_M_S = 1.6;
/* People are taken to want an ordinary pace at most, or this many times the speed that they were seen at. */
static const double MOST_GAIN = 1.15;
/* His curve counts as much as sections whose slowing has this standard deviation. */
static const double TELLING_SPREAD = 0.03;

/* Simulated people walk about PACKING / sqrt(density) behind each other, and keep a time gap across what their bodies
 * leave. */
static const double PACKING = 1.12, CLOSE_RADIUS_M = 0.17, SHORTEST_GAP_S = 0.2, DENSE_PER_M2 = 2, TOO_QUICK = 1.25;

static double slowing_at(double density) {
    return exp(-GAMMA_PER_M2 * (1 / fmin(density, 0.99 * JAM_PER_M2) - 1 / JAM_PER_M2));
}

double throng_free_speed(const ThrongSection sections[THRONG_SECTIONS], double seen_m_s) {
    double people = 0, slowing = 0, speed = 0, squares = 0, products = 0;
    /* The sections at the ends are cut by the edge of the view. */
    for (const ThrongSection *section = sections + 1; section < sections + THRONG_SECTIONS - 1; section++) {
        double own = section->people > 0 ? slowing_at(section->density / section->people) : 0;
        people += section->people;
        slowing += section->people * own;
        speed += section->speed;
        squares += section->people * own * own;
        products += section->speed * own;
    }
    if (!(people > 0))
        return seen_m_s;
    slowing /= people;
    double variance = squares / people - slowing * slowing, covariance = (products - speed * slowing) / people;
    double usual_slope = seen_m_s / (1 - slowing), trust = TELLING_SPREAD * TELLING_SPREAD;
    double slope = (trust * usual_slope - covariance) / (trust + variance);
    return fmin(seen_m_s + CLAMP(slope, 0, usual_slope) * slowing,
                CLAMP(MOST_GAIN * seen_m_s, THRONG_FREE_SPEED_M_S, fmax(seen_m_s, BRISK_M_S)));
}

void throng_close_ranks(ThrongScenario *scenario, const ThrongSection sections[THRONG_SECTIONS], double seen_m_s) {
    double people = 0, density = 0;
    for (int i = 0; i < THRONG_SECTIONS; i++) {
        people += sections[i].people;
        density += sections[i].density;
    }
    density /= people;
    if (!(density > DENSE_PER_M2 && seen_m_s > TOO_QUICK * BRISK_M_S * (1 - slowing_at(density))))
        return;
    double room_m = PACKING / sqrt(density) - 2 * CLOSE_RADIUS_M;
    double time_gap_s = fmax(room_m * (1 + room_m / throng_sim_defaults().orca.stride_m) / seen_m_s, SHORTEST_GAP_S);
    throng_scenario_set(scenario, "orca.radius_m", throng_words_number(CLOSE_RADIUS_M, 2).text);
    throng_scenario_set(scenario, "orca.time_gap_s", throng_words_number(time_gap_s, 2).text);
    throng_scenario_note(scenario,
                         "The crowd moved faster than crowds usually can at %s people/m², so the scenario's "
                         "settings let people keep less distance. They would overstate what a door passes.",
                         throng_words_number(density, 1).text);
}
