#include "core/limits.h"
#include "core/threads.h"
#include "sim/engine.h"
#include "sim/population.h"
#include "sim/routing/floors.h"
#include "sim/routing/openings.h"

static const double USUAL_FPS = 10, LEAST_FPS = 1, POSITIONS_A_SECOND = 20000, STALLS_EVERY_S = 2;
static const unsigned FREEING_EVENTS = 1U << THRONG_EVENT_OPEN | 1U << THRONG_EVENT_ALARM;

static void free_shape(void *shape) {
    throng_shape_free(shape);
}

bool throng_sim_lay_floors(ThrongSimulation *simulation, ThrongError *error) {
    ThrongWorld *world = &simulation->world;
    if (!throng_floors_lay(world, simulation->walkable, simulation->blocked, simulation->doors_shut, error))
        return false;
    throng_forecast_free(simulation->forecast);
    simulation->forecast = throng_forecast_new(world, simulation->openings);
    throng_gates_measure(simulation);
    return true;
}

static void set_targets(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    const ThrongLevels *levels = world->scenario->site.levels;
    simulation->openings = throng_openings_find(simulation->walkable);
    world->targets = throng_targets_new(world->scenario, &world->settings, simulation->walkable, simulation->openings);
    simulation->turnstiles = g_new0(ThrongTurnstile, world->targets->len);
    simulation->stair_ends = levels ? g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref) : NULL;
    simulation->stair_users = levels ? g_new0(ThrongStairUsers, levels->stairs->len + 1) : NULL;
    for (guint i = 0; levels && i < levels->pieces->len; i++)
        g_ptr_array_add(simulation->stair_ends, g_array_new(FALSE, FALSE, sizeof(int)));
    for (int i = 0; i < (int)world->targets->len; i++) {
        const ThrongTarget *target = throng_target(world, i);
        simulation->turnstiles[i].people = g_array_new(FALSE, FALSE, sizeof(int));
        if (levels && (target->type == THRONG_TARGET_ONTO_STAIR || target->type == THRONG_TARGET_OFF_STAIR))
            g_array_append_val(simulation->stair_ends->pdata[throng_levels_piece_at(levels, target->from)], i);
    }
}

static bool lay_out(ThrongSimulation *simulation, ThrongError *error) {
    ThrongWorld *world = &simulation->world;
    const ThrongScenario *scenario = world->scenario;
    simulation->walkable = scenario->site.walkable_wkt ? throng_shape_read(scenario->site.walkable_wkt) : NULL;
    if (!simulation->walkable)
        return throng_fail(error, "there is no floor; add \"walkable\"");
    int corners = GEOSGetNumCoordinates_r(throng_geos(), simulation->walkable);
    if (corners > THRONG_MOST_CORNERS)
        return throng_fail(error, "the floor has %d corners, and the limit is %d; simplify its curves", corners,
                           THRONG_MOST_CORNERS);
    for (guint i = 0; i < scenario->guides->len; i++)
        simulation->courses[i] = throng_guidance_new(&g_array_index(scenario->guides, ThrongGuide, i));
    set_targets(simulation);
    simulation->congestion = throng_congestion_new(simulation->walkable);
    if (!throng_sim_lay_floors(simulation, error) || !throng_check_floor(simulation, error))
        return false;
    for (guint i = 0; i < scenario->sources->len; i++)
        simulation->sources[i] =
            throng_patch_new(world->floors[0].mesh, g_array_index(scenario->sources, ThrongSource, i).polygon,
                             world->settings.ways.clearance_m);
    return true;
}

static void add_use(GArray *uses, const char *name) {
    g_array_append_vals(uses, &(ThrongExitUse){g_strdup(name), 0, NAN, NAN}, 1);
}

static void open_books(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    simulation->outcome = (ThrongOutcome){
        .model = simulation->model->name,
        .seed = world->settings.simulation.seed,
        .limits = simulation->model->limits ? simulation->model->limits(&world->settings) : (ThrongModelLimits){0},
        .exits = g_array_new(FALSE, FALSE, sizeof(ThrongExitUse)),
        .passages = g_array_new(FALSE, FALSE, sizeof(ThrongExitUse)),
        .stalls = g_array_new(FALSE, FALSE, sizeof(ThrongStall)),
        .trips = g_array_sized_new(FALSE, FALSE, sizeof(ThrongTrip), world->agent_count),
    };
    const ThrongScenario *scenario = world->scenario;
    for (guint i = 0; i < scenario->exits->len; i++)
        add_use(simulation->outcome.exits, g_array_index(scenario->exits, ThrongZone, i).name);
    for (int i = 0; scenario->site.levels && i < (int)scenario->site.levels->stairs->len; i++)
        add_use(simulation->outcome.passages, throng_stair_of(scenario->site.levels, i)->name);
    for (guint i = 0; i < scenario->gates->len; i++)
        add_use(simulation->outcome.passages, g_array_index(scenario->gates, ThrongServiceGate, i).name);
    for (int i = 0; i < world->agent_count; i++) {
        const ThrongItinerary *plan = &world->plans[i];
        ThrongTrip trip = {world->agents[i].id, THRONG_NONE, plan->kind, plan->group, plan->speed_m_s,
                           plan->due_s,         NAN,         NAN,        NAN,         0};
        g_array_append_val(simulation->outcome.trips, trip);
        if (plan->leader != i && world->settings.ways.groups && !simulation->parties)
            simulation->parties = g_new0(ThrongParty, world->agent_count);
    }
}

static void start_recording(ThrongSimulation *simulation, bool unrecorded) {
    const ThrongWorld *world = &simulation->world;
    double fps = world->settings.simulation.fps;
    if (!(fps > 0))
        fps = CLAMP(POSITIONS_A_SECOND / MAX(world->agent_count, 1), LEAST_FPS, USUAL_FPS);
    simulation->steps_a_frame = (int)CLAMP(round(1 / (fps * world->step_s)), 1, 1e9);
    if (!unrecorded)
        simulation->recorder = throng_recorder_new(world->agent_count, 1 / (simulation->steps_a_frame * world->step_s));
}

/* Someone who left between frames stands in the next where they left, so that each track ends at its exit. */
static void record(ThrongSimulation *simulation, bool is_last) {
    const ThrongWorld *world = &simulation->world;
    if (world->step % simulation->steps_a_frame && !is_last)
        return;
    int frame = (int)((world->step + simulation->steps_a_frame - 1) / simulation->steps_a_frame);
    ThrongRecorder *recorder = simulation->recorder;
    for (guint i = 0; recorder && i < simulation->departed->len; i++) {
        int index = g_array_index(simulation->departed, int, i);
        throng_recorder_add(recorder, index, frame, world->agents[index].at);
        throng_recorder_end(recorder, index, world->agents[index].id);
    }
    g_array_set_size(simulation->departed, 0);
    for (int i = 0; recorder && !is_last && i < world->present_count; i++)
        throng_recorder_add(recorder, world->present[i], frame, world->agents[world->present[i]].at);
    for (int i = 0; recorder && !is_last && simulation->outcome.fallen && i < world->agent_count; i++)
        if (world->agents[i].state == THRONG_AGENT_FALLEN)
            throng_recorder_add(recorder, i, frame, world->agents[i].at);
}

static ThrongEnd find_end(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    bool is_time = world->time_s + world->step_s / 2 >= simulation->end_s;
    bool more_come = simulation->arrived < simulation->next_visitor;
    if (!world->present_count && !simulation->queue->len && !more_come && world->step)
        return THRONG_END_EMPTIED;
    if (!is_time && !throng_every(world, STALLS_EVERY_S))
        return THRONG_END_NOT_YET;
    int stalled = throng_stalls_review(simulation), phases[THRONG_PHASE_VISITING + 1] = {0};
    for (int i = 0; i < world->present_count; i++)
        phases[simulation->minds[world->present[i]].phase]++;
    simulation->outcome.staying = phases[THRONG_PHASE_STAYING];
    bool all_stalled = stalled == world->present_count - phases[THRONG_PHASE_STAYING] - phases[THRONG_PHASE_READY];
    if (stalled && (is_time || (all_stalled && !more_come && isnan(throng_events_next(simulation, FREEING_EVENTS)))))
        return THRONG_END_STALLED;
    if (!is_time)
        return THRONG_END_NOT_YET;
    bool only_stayers = phases[THRONG_PHASE_STAYING] == world->present_count && !simulation->queue->len && !more_come;
    return only_stayers ? THRONG_END_EMPTIED : THRONG_END_TIME_UP;
}

/* All that happens at one instant, between the model's steps. */
static void tick(ThrongSimulation *simulation) {
    throng_goals_review(simulation);
    throng_events_play(simulation);
    if (simulation->failure.status)
        return;
    throng_arrivals_admit(simulation);
    throng_leaving_review(simulation);
    throng_congestion_sample(simulation);
    record(simulation, false);
    simulation->outcome.end = find_end(simulation);
}

static ThrongSimulation *allocate(const ThrongSimSetup *setup) {
    const ThrongScenario *scenario = setup->scenario;
    ThrongSimulation *simulation = g_new(ThrongSimulation, 1);
    *simulation = (ThrongSimulation){
        .world = {.scenario = scenario,
                  .settings = setup->settings,
                  .threads = MAX(setup->threads, 1),
                  .step_s = setup->settings.simulation.step_s,
                  .images = g_array_new(FALSE, FALSE, sizeof(ThrongAgentImage)),
                  .random = throng_random_new(setup->settings.simulation.seed, 0)},
        .model = throng_sim_model(setup->settings.simulation.model),
        .end_s = setup->until_s > 0 ? fmin(setup->until_s, scenario->duration_s) : scenario->duration_s,
        .trial = setup->trial,
        .blocked = g_ptr_array_new_with_free_func(free_shape),
        .doors_shut = g_new0(bool, scenario->doors->len),
        .haste = 1,
        .sources = g_new0(ThrongStandingArea, scenario->sources->len),
        .queue = g_array_new(FALSE, FALSE, sizeof(int)),
        .courses = g_new0(ThrongGuidance, scenario->guides->len),
        .departed = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    simulation->alarm_s = throng_events_next(simulation, 1U << THRONG_EVENT_ALARM);
    return simulation;
}

ThrongSimulation *throng_sim_open(const ThrongSimSetup *setup, ThrongError *error) {
    g_autoptr(ThrongSimulation) simulation = allocate(setup);
    ThrongWorld *world = &simulation->world;
    if (!lay_out(simulation, error) || !throng_populate(world, simulation->sources, setup->visitors, error))
        return NULL;
    simulation->next_visitor = world->agent_count - setup->visitors;
    world->present = g_new(int, world->agent_count);
    simulation->minds = g_new0(ThrongMind, world->agent_count);
    if (!throng_check_ways(simulation, error))
        return NULL;
    simulation->room = throng_room_new(world->agent_count);
    throng_arrivals_order(simulation);
    open_books(simulation);
    start_recording(simulation, setup->unrecorded);
    simulation->state = simulation->model->open(world, error);
    if (!simulation->state)
        return NULL;
    throng_arrivals_admit(simulation);
    tick(simulation);
    return g_steal_pointer(&simulation);
}

bool throng_sim_step(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    if (simulation->outcome.end || simulation->failure.status)
        return false;
    throng_steering_wish(simulation);
    if (simulation->stair_ends && simulation->model->walks_on_mesh)
        throng_passing_list_images(simulation);
    double (*cpu_s)(void) = world->threads > 1 ? throng_process_cpu_s : throng_thread_cpu_s;
    double started_s = cpu_s();
    simulation->model->step(simulation->state);
    simulation->outcome.step_cpu_s += cpu_s() - started_s;
    simulation->outcome.agent_steps += world->present_count;
    world->time_s = (double)++world->step * world->step_s;
    throng_steering_follow(simulation);
    tick(simulation);
    return !simulation->outcome.end && !simulation->failure.status;
}

double throng_sim_done(const ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    int gone = simulation->arrived - (int)simulation->queue->len - world->present_count;
    return CLAMP(fmax(world->time_s / simulation->end_s, (double)gone / MAX(world->agent_count, 1)), 0, 1);
}

const ThrongWorld *throng_sim_world(const ThrongSimulation *simulation) {
    return &simulation->world;
}

static void close_books(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    ThrongOutcome *outcome = &simulation->outcome;
    double last_s = NAN;
    for (int i = 0; i < world->agent_count; i++) {
        const ThrongTrip *trip = throng_trip_of(simulation, i);
        outcome->due += trip->due_s <= world->time_s + world->step_s / 2;
        outcome->left += world->agents[i].state == THRONG_AGENT_LEFT;
        last_s = fmax(last_s, trip->left_s);
        if (trip->exit != THRONG_NONE)
            throng_use_add(&g_array_index(outcome->exits, ThrongExitUse, trip->exit), trip->left_s);
        outcome->in_refuges += throng_indices_hold(world->scenario->refuges, trip->exit);
        outcome->queued_mean_s += trip->queued_s;
        outcome->queued_most_s = fmax(outcome->queued_most_s, trip->queued_s);
    }
    outcome->congestion = throng_congestion_list(&simulation->congestion);
    outcome->inside = world->present_count + outcome->fallen;
    outcome->queued_mean_s /= MAX(outcome->left + outcome->inside, 1);
    outcome->staying = MIN(outcome->staying, world->present_count);
    outcome->waiting = (int)simulation->queue->len;
    outcome->not_yet_due = simulation->next_visitor - simulation->arrived;
    outcome->end_s = world->time_s;
    outcome->alarm_s = simulation->alarm_s <= world->time_s ? simulation->alarm_s : 0;
    outcome->evacuation_s = outcome->end == THRONG_END_EMPTIED ? last_s - outcome->alarm_s : NAN;
}

bool throng_sim_finish(ThrongSimulation *simulation, ThrongOutcome *outcome, ThrongTracks **trajectories,
                       ThrongError *error) {
    close_books(simulation);
    *outcome = simulation->outcome;
    simulation->outcome = (ThrongOutcome){.end = THRONG_END_TIME_UP};
    if (simulation->failure.status) {
        *error = simulation->failure;
        return false;
    }
    if (!trajectories || !simulation->recorder)
        return true;
    record(simulation, true);
    for (int i = 0; i < simulation->world.agent_count; i++)
        throng_recorder_end(simulation->recorder, i, simulation->world.agents[i].id);
    *trajectories = throng_recorder_take(simulation->recorder, error);
    return *trajectories;
}

void throng_sim_close(ThrongSimulation *simulation) {
    if (!simulation)
        return;
    ThrongWorld *world = &simulation->world;
    if (simulation->state)
        simulation->model->close(simulation->state);
    for (guint i = 0; i < world->scenario->sources->len; i++)
        throng_patch_clear(&simulation->sources[i]);
    for (guint i = 0; i < world->scenario->guides->len; i++)
        throng_guidance_clear(&simulation->courses[i]);
    for (guint i = 0; world->targets && i < world->targets->len; i++)
        g_array_unref(simulation->turnstiles[i].people);
    g_clear_pointer(&world->targets, g_array_unref);
    g_clear_pointer(&simulation->openings, g_array_unref);
    g_clear_pointer(&simulation->stair_ends, g_ptr_array_unref);
    g_free(simulation->stair_users);
    g_array_unref(world->images);
    throng_forecast_free(simulation->forecast);
    throng_congestion_clear(&simulation->congestion);
    throng_floors_clear(world);
    throng_outcome_clear(&simulation->outcome);
    throng_shape_free(simulation->walkable);
    throng_mesh_free(simulation->bare);
    throng_room_clear(&simulation->room);
    throng_recorder_free(simulation->recorder);
    g_ptr_array_unref(simulation->blocked);
    g_array_unref(simulation->queue);
    g_array_unref(simulation->departed);
    void *blocks[] = {world->agents,          world->plans,           world->present,      simulation->minds,
                      simulation->doors_shut, simulation->turnstiles, simulation->sources, simulation->arrivals,
                      simulation->courses,    simulation->parties,    simulation};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}

bool throng_sim_run(const ThrongSimSetup *setup, ThrongOutcome *outcome, ThrongTracks **trajectories,
                    ThrongError *error) {
    *outcome = (ThrongOutcome){0};
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(setup, error);
    while (simulation && throng_sim_step(simulation))
        continue;
    return simulation && throng_sim_finish(simulation, outcome, trajectories, error);
}
