#include "sim/animation.h"

/* The speeds at which each gait begins. It is kept down to a share of that, so that no one flickers between two. */
static const double SHUFFLE_M_S = 0.1, WALK_M_S = 0.45, RUN_M_S = 2, KEPT_SHARE = 0.85, SMOOTHING_S = 0.2;
/* In radians, and radians a second: a turn on the spot, a lesser one at rest, and one under way. */
static const double JUMP = M_PI / 4, SETTLED = 0.1, TURN_RATE = 2.6, DRIFT_RATE = 0.8, STEERING_RATE = 5;
/* After a fright, people look this far to either side, for so long each time. */
static const double WIDEST_GLANCE = 1.7, SHORTEST_GLANCE_S = 1.5, LONGEST_GLANCE_S = 5;
/* The least persistent keep a reaction up for this share of its duration. */
static const double LEAST_PERSISTENCE = 0.6;

static const struct {
    double soonest_s, latest_s, duration_s;
} REACTIONS[] = {
    [THRONG_REACTION_APPLAUD] = {0.1, 1.3, 6},
    [THRONG_REACTION_STARTLE] = {0.05, 0.4, 3},
};

ThrongAnimated throng_figure_new(const ThrongLocomotion *motion, int seed) {
    ThrongAnimated figure = {.heading = atan2(motion->facing.y, motion->facing.x),
                             .speed_m_s = throng_length(motion->velocity),
                             .random = throng_random_new(seed, (uint32_t)motion->id)};
    figure.promptness = throng_random_unit(&figure.random);
    figure.persistence = throng_random_between(&figure.random, LEAST_PERSISTENCE, 1);
    return figure;
}

static ThrongAnimation choose_gait(const ThrongAnimated *figure) {
    const double least_m_s[] = {
        [THRONG_ANIMATION_SHUFFLE] = SHUFFLE_M_S, [THRONG_ANIMATION_WALK] = WALK_M_S, [THRONG_ANIMATION_RUN] = RUN_M_S};
    for (ThrongAnimation gait = THRONG_ANIMATION_RUN; gait >= THRONG_ANIMATION_SHUFFLE; gait--)
        if (figure->speed_m_s >= least_m_s[gait] * (figure->state == gait ? KEPT_SHARE : 1))
            return gait;
    return THRONG_ANIMATION_IDLE;
}

/* What they would do if they stood still. Once a fright is over, this also turns their glance. */
static ThrongAnimation react(ThrongAnimated *figure, ThrongStimulus stimulus, double time_s) {
    if (!stimulus.reaction)
        return THRONG_ANIMATION_IDLE;
    double soonest_s = REACTIONS[stimulus.reaction].soonest_s, latest_s = REACTIONS[stimulus.reaction].latest_s;
    double since_s = time_s - stimulus.time_s - soonest_s - figure->promptness * (latest_s - soonest_s);
    double lasts_s = isnan(stimulus.duration_s) ? REACTIONS[stimulus.reaction].duration_s : stimulus.duration_s;
    bool frightens = stimulus.reaction == THRONG_REACTION_STARTLE;
    if (since_s < 0)
        return THRONG_ANIMATION_IDLE;
    if (since_s < lasts_s * figure->persistence)
        return frightens ? THRONG_ANIMATION_STARTLED : THRONG_ANIMATION_APPLAUD;
    if (frightens && time_s >= figure->glance_until_s) {
        figure->glance = throng_random_between(&figure->random, -WIDEST_GLANCE, WIDEST_GLANCE);
        figure->glance_until_s = time_s + throng_random_between(&figure->random, SHORTEST_GLANCE_S, LONGEST_GLANCE_S);
    }
    return THRONG_ANIMATION_IDLE;
}

void throng_figure_animate(ThrongAnimated *figure, const ThrongLocomotion *motion, ThrongStimulus stimulus,
                           double time_s, double step_s) {
    double facing = atan2(motion->facing.y, motion->facing.x);
    if (motion->fallen) {
        *figure = (ThrongAnimated){.state = THRONG_ANIMATION_FALLEN, .heading = facing};
        return;
    }
    figure->speed_m_s += (throng_length(motion->velocity) - figure->speed_m_s) * (1 - exp(-step_s / SMOOTHING_S));
    ThrongAnimation gait = choose_gait(figure), reaction = react(figure, stimulus, time_s);
    double off = remainder(facing + (motion->under_way ? 0 : figure->glance) - figure->heading, 2 * M_PI);
    bool at_rest = gait == THRONG_ANIMATION_IDLE || gait == THRONG_ANIMATION_SHUFFLE;
    bool turns = at_rest && fabs(off) > (figure->state == THRONG_ANIMATION_TURN ? SETTLED : JUMP);
    double most = step_s * (turns ? TURN_RATE : gait == THRONG_ANIMATION_IDLE ? DRIFT_RATE : STEERING_RATE);
    figure->heading = remainder(figure->heading + CLAMP(off, -most, most), 2 * M_PI);
    figure->state = turns ? THRONG_ANIMATION_TURN : at_rest && reaction && !motion->under_way ? reaction : gait;
}
