#include "vr/trial.h"

#include "core/threads.h"
#include "sim/routing/ways.h"
#include "vr/messages.h"
#include "vr/place_messages.h"

/* The crowd is made this far ahead of its time, as LEAD_S in web/vr/protocol.ts says. */
static const double LEAD_S = 0.2;
/* It is noted when the crowd falls this far behind. Catching up pauses after the second, for the page to be heard. */
static const double LAG_S = 0.5, LONGEST_TURN_S = 0.05;
/* The page and the server may differ by this much, which is less than the thinnest wall keeps people apart. */
static const double ASTRAY_CLEARANCES = 1.5;
static const double TARGET_M = 0.6, LONGEST_WAIT_S = 5, FINEST_S = 2e-4;

static const ThrongScenario *scenario_of(const ThrongLiveTrial *trial) {
    return trial->setup.crowd.simulation.scenario;
}

static double step_s(const ThrongLiveTrial *trial) {
    return throng_crowd_world(trial->crowd)->step_s;
}

static ThrongPoint3 in_building(const ThrongLiveTrial *trial, ThrongPoint at) {
    return throng_place_in_building(throng_crowd_world(trial->crowd), at);
}

static void tell(const ThrongLiveTrial *trial, json_t *message) {
    trial->link.json(message, trial->link.user);
}

/* The first cue that the crowd reacts to, or else the first alarm. */
static const ThrongEvent *find_onset(const ThrongSimSetup *setup) {
    const ThrongEvent *alarm = NULL;
    guint next = 0;
    for (const ThrongEvent *event = NULL; (event = throng_script_next(setup, &next, INFINITY));) {
        const ThrongCue *cue = throng_staging_cue(&setup->scenario->staging, event->name);
        if (cue && cue->reaction)
            return event;
        alarm = !alarm && event->type == THRONG_EVENT_ALARM ? event : alarm;
    }
    return alarm;
}

/* Follows the events that the simulator has played. Returns whether they changed the floor. */
static bool follow_changes(ThrongLiveTrial *trial) {
    double time_s = (trial->crowd->frame + 0.5) * step_s(trial);
    bool changed = false;
    const ThrongEvent *event = NULL;
    while ((event = throng_script_next(&trial->setup.crowd.simulation, &trial->next_change, time_s))) {
        changed |= event->type != THRONG_EVENT_ALARM && event->type != THRONG_EVENT_CUE;
        if (event->type == THRONG_EVENT_OBSTACLE)
            g_ptr_array_add(trial->obstacles, (void *)&event->polygon);
        if ((event->type == THRONG_EVENT_CLOSE || event->type == THRONG_EVENT_OPEN) &&
            MAX(event->door, event->exit) >= 0)
            *(event->door != THRONG_NONE ? &trial->doors_shut[event->door] : &trial->exits_shut[event->exit]) =
                event->type == THRONG_EVENT_CLOSE;
    }
    return changed;
}

static bool check_targets(const ThrongLiveTrial *trial, ThrongError *error) {
    const ThrongMesh *mesh = trial->visitor.mesh;
    for (int i = 0; i < trial->setup.targets.count; i++) {
        ThrongPoint target = trial->setup.targets.points[i];
        int triangle = throng_mesh_locate(mesh, target);
        if (triangle < 0 || mesh->triangles[triangle].room != mesh->triangles[trial->visitor.spot.triangle].room)
            return throng_fail(error, "the training target (%g, %g) cannot be reached; move it onto the open floor",
                               target.x, target.y);
    }
    return true;
}

ThrongLiveTrial *throng_trial_open(const ThrongTrialSetup *setup, ThrongError *error) {
    const ThrongScenario *scenario = setup->crowd.simulation.scenario;
    g_autoptr(ThrongLiveTrial) trial = g_new(ThrongLiveTrial, 1);
    *trial = (ThrongLiveTrial){.setup = *setup,
                               .crowd = throng_crowd_open(&setup->crowd, error),
                               .doors_shut = g_new0(bool, scenario->doors->len),
                               .exits_shut = g_new0(bool, scenario->exits->len),
                               .obstacles = g_ptr_array_new(),
                               .onset = find_onset(&setup->crowd.simulation)};
    if (!trial->crowd ||
        !throng_visitor_start(&trial->visitor, throng_crowd_world(trial->crowd), &trial->start_heading_deg, error) ||
        !check_targets(trial, error) || !throng_crowd_join(trial->crowd, trial->visitor.spot.at, error))
        return NULL;
    follow_changes(trial);
    const ThrongEngineSettings *settings = &setup->crowd.simulation.settings.simulation;
    ThrongTrialHeading *heading = &trial->setup.heading;
    heading->crowd = heading->training     ? "none"
                     : setup->crowd.replay ? "replay"
                                           : throng_sim_model(settings->model)->name;
    heading->seed = settings->seed;
    heading->step_s = settings->step_s;
    heading->participant_id = trial->crowd->participant_id;
    return g_steal_pointer(&trial);
}

static void send_frame(const ThrongLiveTrial *trial) {
    g_autoptr(GByteArray) frame = throng_message_frame(trial);
    trial->link.frame(frame, trial->link.user);
}

void throng_trial_show(ThrongLiveTrial *trial, ThrongPageLink link) {
    trial->link = link;
    tell(trial, throng_message_trial(trial));
    send_frame(trial);
}

static void record_crowd(const ThrongLiveTrial *trial) {
    const GArray *slots = trial->crowd->slots;
    for (guint i = 0; i < slots->len; i++) {
        const ThrongSlot *slot = &g_array_index(slots, ThrongSlot, i);
        if (slot->taken)
            throng_trial_log_place(trial->log, slot->motion.id, trial->crowd->frame,
                                   in_building(trial, slot->motion.at));
    }
}

bool throng_trial_begin(ThrongLiveTrial *trial, const char *study, const char *device, double origin_unix_s,
                        ThrongError *error) {
    trial->setup.heading.device = device;
    trial->setup.heading.origin_unix_s = origin_unix_s;
    trial->setup.follows = NULL;
    trial->log = throng_trial_log_open(study, &trial->setup.heading, error);
    if (!trial->log)
        return false;
    throng_trial_log_event(trial->log, 0, "start", NULL, NULL);
    throng_trial_log_place(trial->log, trial->crowd->participant_id, trial->placed++,
                           in_building(trial, trial->visitor.spot.at));
    record_crowd(trial);
    return throng_trial_log_flush(trial->log, false, error);
}

/* Of what it opens or closes, or else its own. */
static const char *name_of(const ThrongScenario *scenario, const ThrongEvent *event) {
    if (event->type != THRONG_EVENT_CLOSE && event->type != THRONG_EVENT_OPEN)
        return event->name;
    return event->door != THRONG_NONE   ? g_array_index(scenario->doors, ThrongDoor, event->door).name
           : event->exit != THRONG_NONE ? g_array_index(scenario->exits, ThrongZone, event->exit).name
           : event->gate != THRONG_NONE ? g_array_index(scenario->gates, ThrongServiceGate, event->gate).name
                                        : throng_stair_of(scenario->site.levels, event->stair)->name;
}

static void record_script(ThrongLiveTrial *trial, double time_s) {
    const ThrongEvent *event = NULL;
    while ((event = throng_script_next(&trial->setup.crowd.simulation, &trial->next_event, time_s))) {
        const char *name = name_of(scenario_of(trial), event);
        throng_trial_log_event(trial->log, event->time_s, throng_event_type_name(event->type), name, NULL);
        if (event == trial->onset)
            throng_trial_log_event(trial->log, event->time_s, "onset", name, NULL);
    }
    if (!trial->crowd_started && trial->crowd->started_s <= time_s) {
        trial->crowd_started = true;
        throng_trial_log_event(trial->log, trial->crowd->started_s, "crowd_start", NULL, NULL);
    }
}

/* Someone who is out before the crowd sets off has a delay too, so the crowd is run on, unseen, until it does. */
static void await_crowd(ThrongLiveTrial *trial) {
    ThrongLiveCrowd *crowd = trial->crowd;
    ThrongError ignored;
    /* CPU time, so that the machine's load does not decide what is recorded. */
    double until_s = throng_thread_cpu_s() + LONGEST_WAIT_S;
    while (crowd->people && isnan(crowd->started_s) && !crowd->over && throng_thread_cpu_s() < until_s)
        if (!throng_crowd_step(crowd, trial->visitor.spot.at, (ThrongPoint){0, 0}, &ignored))
            return;
    if (!trial->crowd_started && !isnan(crowd->started_s))
        throng_trial_log_event(trial->log, crowd->started_s, "crowd_start", NULL, NULL);
}

static bool is_before_onset(const ThrongLiveTrial *trial) {
    return trial->onset && trial->end_s < trial->onset->time_s;
}

void throng_trial_end(ThrongLiveTrial *trial, double time_s, const char *reason) {
    if (trial->reason)
        return;
    trial->reason = reason;
    trial->end_s = fmax(time_s, 0);
    record_script(trial, trial->end_s);
    throng_trial_log_event(trial->log, trial->end_s, "end", reason, NULL);
    if (!g_str_equal(reason, "exit"))
        return;
    if (is_before_onset(trial))
        throng_trial_log_event(trial->log, trial->onset->time_s, "onset", trial->onset->name, NULL);
    await_crowd(trial);
}

bool throng_trial_may_repeat(const ThrongLiveTrial *trial) {
    return !g_strcmp0(trial->reason, "stopped") || (trial->exit && is_before_onset(trial));
}

static void correct(ThrongLiveTrial *trial, double time_s) {
    throng_trial_log_event(trial->log, time_s, "wall", NULL, NULL);
    trial->correction++;
    tell(trial, throng_message_correction(trial));
}

static bool step_crowd(ThrongLiveTrial *trial, double time_s, ThrongError *error) {
    ThrongPoint velocity, at = throng_visitor_expect(&trial->visitor, trial->crowd->frame * step_s(trial), &velocity);
    if (!throng_crowd_step(trial->crowd, at, velocity, error))
        return false;
    record_crowd(trial);
    send_frame(trial);
    if (!follow_changes(trial))
        return true;
    ThrongPoint before = trial->visitor.spot.at;
    if (!throng_visitor_refloor(&trial->visitor, throng_crowd_world(trial->crowd), error))
        return false;
    tell(trial, throng_message_floor(trial));
    if (throng_distance(before, trial->visitor.spot.at) > 1e-3)
        correct(trial, fmax(time_s, 0));
    return true;
}

bool throng_trial_advance(ThrongLiveTrial *trial, double time_s, ThrongError *error) {
    const ThrongLiveCrowd *crowd = trial->crowd;
    double behind_s = time_s - crowd->frame * step_s(trial);
    if (behind_s > LAG_S && !trial->lagging && !crowd->over)
        throng_trial_log_event(trial->log, time_s - behind_s, "lag", NULL, NULL);
    trial->lagging = behind_s > (trial->lagging ? 0 : LAG_S);
    gint64 until_us = g_get_monotonic_time() + (gint64)(LONGEST_TURN_S * G_USEC_PER_SEC);
    /* However long a step is, the present lies between two frames. */
    double lead_s = fmax(LEAD_S, 1.5 * step_s(trial));
    while (!crowd->over && (crowd->frame + 1) * step_s(trial) <= time_s + lead_s && g_get_monotonic_time() < until_us)
        if (!step_crowd(trial, time_s, error))
            return false;
    double reached_s = fmin(time_s, crowd->frame * step_s(trial));
    record_script(trial, reached_s);
    if (crowd->over && time_s > reached_s)
        throng_trial_end(trial, reached_s, "time");
    return throng_trial_log_flush(trial->log, false, error);
}

/* The participant's part of trajectories.txt, on the crowd's even clock. */
static void record_path(ThrongLiveTrial *trial, ThrongPoint from, double from_s) {
    const ThrongVisitor *visitor = &trial->visitor;
    for (; trial->placed * step_s(trial) <= visitor->time_s; trial->placed++) {
        double share = (trial->placed * step_s(trial) - from_s) / (visitor->time_s - from_s);
        throng_trial_log_place(trial->log, trial->crowd->participant_id, trial->placed,
                               in_building(trial, throng_between(from, visitor->spot.at, share)));
    }
}

/* One step of the participant's, on one piece of the sheet. */
typedef struct {
    ThrongPoint from, to;
    double from_s, to_s;
} Step;

static void record_crossing(const ThrongLiveTrial *trial, Step step, ThrongWall line, const char *type,
                            const char *name) {
    if (!throng_segments_cross(step.from, step.to, line.from, line.to))
        return;
    ThrongPoint along = throng_subtract(line.to, line.from);
    double share = throng_cross(along, throng_subtract(line.from, step.from)) /
                   throng_cross(along, throng_subtract(step.to, step.from));
    throng_trial_log_event(trial->log, step.from_s + share * (step.to_s - step.from_s), type, name, NULL);
}

static void pass_doors_and_gates(const ThrongLiveTrial *trial, Step step) {
    const GArray *doors = scenario_of(trial)->doors, *gates = scenario_of(trial)->gates;
    for (guint i = 0; i < doors->len; i++) {
        const ThrongDoor *door = &g_array_index(doors, ThrongDoor, i);
        record_crossing(trial, step, (ThrongWall){door->from, door->to}, "door", door->name);
    }
    for (guint i = 0; i < gates->len; i++) {
        const ThrongServiceGate *gate = &g_array_index(gates, ThrongServiceGate, i);
        record_crossing(trial, step, (ThrongWall){gate->from, gate->to}, "gate", gate->name);
    }
}

static void reach_goals(ThrongLiveTrial *trial, ThrongPoint from) {
    ThrongPoint at = trial->visitor.spot.at;
    double time_s = trial->visitor.time_s;
    ThrongPoints targets = trial->setup.targets;
    if (targets.count && throng_segment_distance(from, at, targets.points[trial->targets_reached]) < TARGET_M) {
        g_autofree char *number = g_strdup_printf("%d", ++trial->targets_reached);
        throng_trial_log_event(trial->log, time_s, "target", number, NULL);
        tell(trial, json_pack("{ss si}", "type", "target", "reached", trial->targets_reached));
        if (trial->targets_reached == targets.count)
            throng_trial_end(trial, time_s, "targets");
    }
    const GArray *exits = scenario_of(trial)->exits;
    for (int exit = 0; !trial->reason && exit < (int)exits->len; exit++) {
        if (trial->exits_shut[exit] || throng_indices_hold(scenario_of(trial)->refuges, exit) ||
            !throng_ways_reaches(throng_crowd_world(trial->crowd)->floors[0].ways, exit, from, at))
            continue;
        trial->exit = g_array_index(exits, ThrongZone, exit).name;
        throng_trial_log_event(trial->log, time_s, "exit", trial->exit, NULL);
        throng_trial_end(trial, time_s, "exit");
    }
}

void throng_trial_pose(ThrongLiveTrial *trial, const ThrongPoseSample *pose, int correction) {
    ThrongVisitor *visitor = &trial->visitor;
    ThrongPoint from = visitor->spot.at;
    double from_s = visitor->time_s;
    if (trial->reason || pose->time_s < from_s + (trial->posed ? FINEST_S : 0))
        return;
    trial->posed = true;
    ThrongPoint shift = throng_visitor_move(visitor, pose->at, pose->time_s);
    ThrongLocation location = throng_levels_locate(scenario_of(trial)->site.levels, visitor->spot.at);
    if (throng_length(shift) > 0) {
        pass_doors_and_gates(trial, (Step){from, throng_subtract(visitor->spot.at, shift), from_s, pose->time_s});
        throng_trial_log_event(trial->log, pose->time_s, "level", location.name, NULL);
        from = throng_add(from, shift);
    }
    ThrongPoint held = throng_subtract(location.at, pose->at);
    ThrongPoseSample kept = *pose;
    kept.at = location.at;
    kept.head = (ThrongPoint3){pose->head.x + held.x, pose->head.y + held.y, pose->head.z};
    throng_trial_log_pose(trial->log, &kept);
    record_path(trial, from, from_s);
    if (correction == trial->correction &&
        throng_length(held) > ASTRAY_CLEARANCES * trial->setup.crowd.simulation.settings.ways.clearance_m)
        correct(trial, pose->time_s);
    pass_doors_and_gates(trial, (Step){from, visitor->spot.at, from_s, pose->time_s});
    if (throng_gate_wait_review(&visitor->gate, visitor->world, visitor->spot.at, pose->time_s))
        tell(trial, throng_message_floor(trial));
    reach_goals(trial, from);
}

void throng_trial_close(ThrongLiveTrial *trial) {
    if (!trial)
        return;
    throng_trial_log_close(trial->log);
    throng_crowd_close(trial->crowd);
    throng_visitor_clear(&trial->visitor);
    g_free(trial->doors_shut);
    g_free(trial->exits_shut);
    g_ptr_array_unref(trial->obstacles);
    g_free(trial);
}
