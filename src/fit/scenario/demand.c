#include "fit/scenario/demand.h"

static const double SPEED_SPREAD = 0.26 / THRONG_FREE_SPEED_M_S, DEVIATIONS = 2.5;

ThrongSpeeds throng_speeds_around(double mean_m_s) {
    double sd = SPEED_SPREAD * mean_m_s;
    return (ThrongSpeeds){
        .mean = mean_m_s, .sd = sd, .least = mean_m_s - DEVIATIONS * sd, .most = mean_m_s + DEVIATIONS * sd};
}

void throng_demand_arrive(ThrongScenario *scenario, int source, double time_s, double interval_s, int count) {
    GArray *all = g_array_index(scenario->sources, ThrongSource, source).arrivals;
    double start_s = floor(time_s / interval_s) * interval_s;
    ThrongArrivals next = {start_s, MIN(start_s + interval_s, scenario->origin.end_s - scenario->origin.start_s),
                           count};
    if (all->len && g_array_index(all, ThrongArrivals, all->len - 1).start_s == start_s)
        g_array_index(all, ThrongArrivals, all->len - 1).count += count;
    else if (count > 0)
        g_array_append_val(all, next);
}
