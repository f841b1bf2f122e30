/* Time in queues, and where it is spent. Once a second, whoever wants to walk and has got less than a share of the way
 * that they would have on their own is counted as queuing, in the square of floor on which they stand. */
#include "sim/engine.h"

static const double SAMPLE_S = 1, QUEUING_SHARE = 0.4;

enum {
    CONGESTED_PEOPLE = 3 /* who queue in one square */
};

ThrongCongestionMeter throng_congestion_new(const ThrongShape *walkable) {
    ThrongPoint low, high;
    throng_shape_extent(walkable, &low, &high);
    ThrongGrid grid = throng_grid_covering(low, high, THRONG_CONGESTION_CELL_M);
    return (ThrongCongestionMeter){grid, g_new0(int, throng_grid_size(&grid)), g_new0(float, throng_grid_size(&grid))};
}

void throng_congestion_clear(ThrongCongestionMeter *meter) {
    g_free(meter->queuing);
    g_free(meter->congested_s);
}

static bool is_queuing(const ThrongSimulation *simulation, int index, double interval_s) {
    const ThrongMind *mind = &simulation->minds[index];
    const ThrongAgent *agent = &simulation->world.agents[index];
    bool wants_on = mind->phase == THRONG_PHASE_WALKING || mind->phase == THRONG_PHASE_HELD;
    double free_m = throng_steering_speed(simulation, index) * interval_s;
    return wants_on && mind->wanted_on && throng_distance(agent->at, mind->sampled_at) < QUEUING_SHARE * free_m;
}

void throng_congestion_sample(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    ThrongCongestionMeter *meter = &simulation->congestion;
    if (!throng_every(world, SAMPLE_S))
        return;
    double interval_s = throng_steps_in(world, SAMPLE_S) * world->step_s;
    int needed = (int)(CONGESTED_PEOPLE * throng_square(meter->grid.cell_m / THRONG_CONGESTION_CELL_M));
    memset(meter->queuing, 0, throng_grid_size(&meter->grid) * sizeof(int));
    for (int i = 0; i < world->present_count; i++) {
        int index = world->present[i], cell = throng_grid_cell(&meter->grid, world->agents[index].at);
        ThrongMind *mind = &simulation->minds[index];
        if (is_queuing(simulation, index, interval_s)) {
            throng_trip_of(simulation, index)->queued_s += interval_s;
            if (cell >= 0 && ++meter->queuing[cell] == needed)
                meter->congested_s[cell] += (float)interval_s;
        }
        mind->sampled_at = world->agents[index].at;
        mind->wanted_on = mind->phase == THRONG_PHASE_WALKING || mind->phase == THRONG_PHASE_HELD;
    }
}

GArray *throng_congestion_list(const ThrongCongestionMeter *meter) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ThrongCongestion));
    for (int cell = 0; cell < throng_grid_size(&meter->grid); cell++)
        if (meter->congested_s[cell] > 0)
            g_array_append_vals(
                places, &(ThrongCongestion){throng_grid_centre(&meter->grid, cell), meter->congested_s[cell]}, 1);
    return places;
}
