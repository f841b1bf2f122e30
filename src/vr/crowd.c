#include "vr/crowd.h"

#include "core/limits.h"

/* A replayed person's velocity is taken over this long to either side, which evens out a tracker's jitter. They are
 * under way, and face where they go, above this speed. */
static const double HALF_WINDOW_S = 0.3, UNDER_WAY_M_S = 0.25;
/* Until then, they face where they will be once they have gone this far. */
static const double FIRST_STEP_M = 0.5;
/* A casualty is someone who ends this near to where they are. */
static const double STILL_M = 0.1;

const ThrongEvent *throng_script_next(const ThrongSimSetup *setup, guint *next, double time_s) {
    const GArray *events = setup->scenario->events;
    while (*next < events->len && g_array_index(events, ThrongEvent, *next).time_s <= time_s) {
        const ThrongEvent *event = &g_array_index(events, ThrongEvent, (*next)++);
        if (event->trial == THRONG_NONE || event->trial == setup->trial)
            return event;
    }
    return NULL;
}

static double find_alarm(const ThrongSimSetup *setup) {
    guint next = 0;
    for (const ThrongEvent *event = NULL; (event = throng_script_next(setup, &next, INFINITY));)
        if (event->type == THRONG_EVENT_ALARM)
            return event->time_s;
    return 0;
}

ThrongLiveCrowd *throng_crowd_open(const ThrongCrowdSetup *setup, ThrongError *error) {
    ThrongSimSetup with_visitor = setup->simulation;
    with_visitor.visitors = 1;
    with_visitor.unrecorded = true;
    ThrongSimulation *simulation = throng_sim_open(&with_visitor, error);
    if (!simulation)
        return NULL;
    int owners = setup->replay ? throng_tracks_count(setup->replay) : throng_sim_world(simulation)->agent_count - 1;
    ThrongLiveCrowd *crowd = g_new(ThrongLiveCrowd, 1);
    *crowd = (ThrongLiveCrowd){.setup = *setup,
                               .simulation = simulation,
                               .sweep.tracks = setup->replay,
                               .people = MIN(owners, THRONG_MOST_SHOWN),
                               .slots = g_array_new(FALSE, TRUE, sizeof(ThrongSlot)),
                               .vacant = g_array_new(FALSE, FALSE, sizeof(int)),
                               .slot_of = g_new(int, owners),
                               .alarm_s = find_alarm(&setup->simulation),
                               .started_s = NAN};
    for (int i = 0; i < owners; i++)
        crowd->slot_of[i] = THRONG_NONE;
    return crowd;
}

static ThrongSlot *slot_at(const ThrongLiveCrowd *crowd, int index) {
    return &g_array_index(crowd->slots, ThrongSlot, index);
}

static void show(ThrongLiveCrowd *crowd, int owner, ThrongLocomotion motion) {
    if (crowd->slot_of[owner] == THRONG_NONE) {
        GArray *vacant = crowd->vacant;
        crowd->slot_of[owner] = vacant->len ? g_array_index(vacant, int, vacant->len - 1) : (int)crowd->slots->len;
        if (vacant->len)
            g_array_set_size(vacant, vacant->len - 1);
        else
            g_array_set_size(crowd->slots, crowd->slots->len + 1);
        *slot_at(crowd, crowd->slot_of[owner]) =
            (ThrongSlot){.taken = true,
                         .owner = owner,
                         .figure = throng_figure_new(&motion, crowd->setup.simulation.settings.simulation.seed)};
    }
    slot_at(crowd, crowd->slot_of[owner])->motion = motion;
    slot_at(crowd, crowd->slot_of[owner])->seen_frame = crowd->frame;
}

static void show_simulated(ThrongLiveCrowd *crowd) {
    const ThrongWorld *world = throng_crowd_world(crowd);
    for (int i = 0; i < world->agent_count; i++) {
        const ThrongAgent *agent = &world->agents[i];
        bool fallen = agent->state == THRONG_AGENT_FALLEN;
        if (i != crowd->visitor && (fallen || agent->state == THRONG_AGENT_INSIDE))
            show(crowd, i,
                 (ThrongLocomotion){agent->id, agent->at, agent->velocity, agent->facing, fallen,
                                    !fallen && agent->goal != THRONG_GOAL_STAND});
    }
}

/* Those who stand at first face the speaker, if there is one. */
static ThrongPoint first_facing(const ThrongLiveCrowd *crowd, const ThrongTrack *track, int sample) {
    const ThrongStance *robot = &crowd->setup.simulation.scenario->staging.robot;
    int later = sample;
    while (later + 1 < track->count && throng_distance(track->at[later], track->at[sample]) < FIRST_STEP_M)
        later++;
    return throng_direction(throng_subtract(robot->given ? robot->at : track->at[later], track->at[sample]));
}

static void show_replayed(ThrongLiveCrowd *crowd, double time_s) {
    ThrongClock clock = throng_tracks_clock(crowd->setup.replay);
    double frame = fmin((crowd->setup.replay_from_s + time_s) * clock.fps + clock.frame_at_zero + 1e-6, INT_MAX / 2);
    int whole = (int)floor(fmax(frame, INT_MIN / 2)), half_window = MAX((int)round(HALF_WINDOW_S * clock.fps), 1);
    /* A simulated run ends when its last walker is out. Casualties and those who stay remain where they were. */
    for (guint i = 0; whole > throng_tracks_last_frame(crowd->setup.replay) && i < crowd->slots->len; i++)
        if (!slot_at(crowd, (int)i)->motion.under_way)
            slot_at(crowd, (int)i)->seen_frame = crowd->frame;
    throng_sweep_to(&crowd->sweep, whole);
    for (int i = 0; i < crowd->sweep.count; i++) {
        const ThrongTrack *track = &crowd->sweep.present[i];
        int sample = whole - track->first_frame, slot = crowd->slot_of[crowd->sweep.indices[i]];
        ThrongLocomotion motion = {
            .id = crowd->setup.simulation.scenario->site.levels ? track->id % THRONG_PART_ID_STRIDE : track->id,
            .at = throng_between(track->at[sample], track->at[MIN(sample + 1, track->count - 1)], frame - whole),
            .velocity =
                track->count > 1 ? throng_track_velocity(track, whole, half_window, clock.fps) : (ThrongPoint){0},
        };
        motion.fallen = slot != THRONG_NONE && slot_at(crowd, slot)->motion.fallen;
        motion.under_way = !motion.fallen && throng_length(motion.velocity) > UNDER_WAY_M_S;
        motion.facing = motion.under_way      ? throng_direction(motion.velocity)
                        : slot != THRONG_NONE ? slot_at(crowd, slot)->motion.facing
                                              : first_facing(crowd, track, sample);
        show(crowd, crowd->sweep.indices[i], motion);
    }
}

/* The replayed person nearest to the place falls, if they never move again. */
static void fell_replayed(ThrongLiveCrowd *crowd, ThrongPoint near) {
    ThrongLocomotion *nearest = NULL;
    const ThrongTrack *track = NULL;
    for (int i = 0; i < crowd->sweep.count; i++) {
        ThrongLocomotion *motion = &slot_at(crowd, crowd->slot_of[crowd->sweep.indices[i]])->motion;
        if (!motion->fallen && (!nearest || throng_distance(motion->at, near) < throng_distance(nearest->at, near))) {
            nearest = motion;
            track = &crowd->sweep.present[i];
        }
    }
    if (nearest)
        nearest->fallen = throng_distance(nearest->at, track->at[track->count - 1]) < STILL_M;
}

static void follow_script(ThrongLiveCrowd *crowd, double time_s) {
    const ThrongSimSetup *setup = &crowd->setup.simulation;
    for (const ThrongEvent *event = NULL; (event = throng_script_next(setup, &crowd->next_event, time_s));) {
        const ThrongCue *cue = throng_staging_cue(&setup->scenario->staging, event->name);
        if (event->type == THRONG_EVENT_CASUALTY && crowd->setup.replay)
            fell_replayed(crowd, event->at);
        if (cue && cue->reaction)
            crowd->stimulus = (ThrongStimulus){cue->reaction, event->time_s, cue->duration_s};
    }
}

static bool make_frame(ThrongLiveCrowd *crowd, ThrongError *error) {
    double step_s = throng_crowd_world(crowd)->step_s, time_s = crowd->frame * step_s;
    if (crowd->setup.replay)
        show_replayed(crowd, time_s);
    else
        show_simulated(crowd);
    follow_script(crowd, time_s);
    for (int i = 0; i < (int)crowd->slots->len; i++) {
        ThrongSlot *slot = slot_at(crowd, i);
        if (slot->taken && slot->seen_frame != crowd->frame) {
            slot->taken = false;
            g_array_append_val(crowd->vacant, i);
        }
        if (!slot->taken)
            continue;
        throng_figure_animate(&slot->figure, &slot->motion, crowd->stimulus, time_s, step_s);
        if (slot->motion.under_way && isnan(crowd->started_s) && time_s + step_s / 2 >= crowd->alarm_s)
            crowd->started_s = time_s;
    }
    return crowd->slots->len <= THRONG_MOST_SHOWN ||
           throng_fail(error, "%u people are there at %.1f s, and the limit in VR is %d; lower the counts",
                       crowd->slots->len, time_s, THRONG_MOST_SHOWN);
}

bool throng_crowd_join(ThrongLiveCrowd *crowd, ThrongPoint at, ThrongError *error) {
    crowd->visitor = throng_sim_visit(crowd->simulation, at);
    g_autofree char *place = throng_levels_describe(crowd->setup.simulation.scenario->site.levels, at);
    if (crowd->visitor == THRONG_NONE)
        return throng_fail(error, "the participant finds no room at %s; move staging.start", place);
    const ThrongTracks *replay = crowd->setup.replay;
    crowd->participant_id = replay ? throng_tracks_peek(replay, throng_tracks_count(replay) - 1).id + 1
                                   : throng_crowd_world(crowd)->agents[crowd->visitor].id;
    return make_frame(crowd, error);
}

bool throng_crowd_step(ThrongLiveCrowd *crowd, ThrongPoint at, ThrongPoint velocity, ThrongError *error) {
    throng_sim_steer(crowd->simulation, crowd->visitor, at, velocity);
    crowd->frame++;
    if (throng_sim_step(crowd->simulation))
        return make_frame(crowd, error);
    /* Its time is up, or it has failed. */
    ThrongOutcome outcome;
    bool finished = throng_sim_finish(crowd->simulation, &outcome, NULL, error);
    throng_outcome_clear(&outcome);
    crowd->over = true;
    return finished && make_frame(crowd, error);
}

void throng_crowd_close(ThrongLiveCrowd *crowd) {
    if (!crowd)
        return;
    throng_sim_close(crowd->simulation);
    throng_sweep_clear(&crowd->sweep);
    g_array_unref(crowd->slots);
    g_array_unref(crowd->vacant);
    g_free(crowd->slot_of);
    g_free(crowd);
}
