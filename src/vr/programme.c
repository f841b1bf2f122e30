#include "vr/programme.h"

#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/run/run_read.h"
#include "formats/run/run_write.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/sound_file.h"
#include "sim/doubts.h"

static const size_t LARGEST_PICTURE_MB = 50;
static const double TRAINING_S = 900, TRAINING_HEIGHT_M = 3;
/* For a scenario that has no training scene: a room with a pillar to walk round. */
static const char PLAIN_ROOM[] = "POLYGON ((0 0, 10 0, 10 8, 0 8, 0 0), (4.5 3.5, 5.5 3.5, 5.5 4.5, 4.5 4.5, 4.5 3.5))";
static const ThrongPoint PLAIN_TARGETS[] = {{8, 2}, {8, 6}, {2, 6}};
static const char PLAIN_INSTRUCTIONS[] = "Practise walking and turning: go to each glowing marker in turn.";

static ThrongScenario *make_training(const ThrongTraining *given) {
    ThrongTraining plain = {
        (char *)PLAIN_ROOM, {true, {2, 2}, 0, 0}, {(ThrongPoint *)PLAIN_TARGETS, G_N_ELEMENTS(PLAIN_TARGETS)}, NULL};
    const ThrongTraining *scene = given->walkable_wkt ? given : &plain;
    ThrongScenario *training = throng_scenario_new();
    training->site.walkable_wkt = g_strdup(scene->walkable_wkt);
    training->duration_s = TRAINING_S;
    training->staging =
        (ThrongStaging){.height_m = TRAINING_HEIGHT_M,
                        .start = scene->start,
                        .instructions = g_strdup(scene->instructions ? scene->instructions : PLAIN_INSTRUCTIONS),
                        .training.targets = throng_points_copy(scene->targets.points, scene->targets.count)};
    return training;
}

/* The user's settings become the scenario's, so that the study's copy of it is what was run. A seed is the plan's. */
static bool read_scenario(ThrongProgramme *programme, const ThrongOptions *options, int *seed, ThrongError *error) {
    ThrongScenario *scenario = programme->scenario = throng_scenario_read(programme->path, error);
    if (!scenario)
        return false;
    bool seeded = false;
    for (guint i = 0; i < options->simulation->len; i++) {
        g_auto(GStrv) parts = g_strsplit(options->simulation->pdata[i], "=", 2);
        if (g_str_equal(parts[0], "simulation.seed"))
            seeded = true;
        else
            throng_scenario_set(scenario, parts[0], parts[1]);
    }
    programme->training = make_training(&scenario->staging.training);
    programme->settings = throng_sim_defaults();
    bool applied = throng_sim_apply(&programme->settings, scenario->settings, error) &&
                   throng_sim_apply(&programme->settings, options->simulation, error);
    *seed = seeded ? programme->settings.simulation.seed : THRONG_NONE;
    return applied;
}

static void replace_path(char **path, const char *given) {
    char *whole = g_canonicalize_filename(given, NULL);
    g_free(*path);
    *path = whole;
}

static bool choose_participant(ThrongProgramme *programme, const char *id, ThrongError *error) {
    ThrongStudyPlan *plan = programme->plan;
    programme->only = id ? throng_study_plan_find(plan, id) : THRONG_NONE;
    if (!id || programme->only != THRONG_NONE)
        return true;
    if (!plan->open)
        return throng_misuse(error,
                             "the study has no participant \"%.40s\"; add them to its file, or give one such as %s", id,
                             throng_study_plan_participant(plan, 0)->id);
    programme->only = (int)plan->participants->len;
    return throng_study_plan_enrol(plan, id, error);
}

/* Those who have not begun are planned afresh. */
static void forget_order(ThrongProgramme *programme) {
    for (int i = 0; i < (int)programme->plan->participants->len; i++)
        if (!throng_study_progress_has_begun(programme->progress, programme->plan, i))
            g_array_set_size(throng_study_plan_participant(programme->plan, i)->trials, 0);
}

static char *beside_scenario(const ThrongProgramme *programme, const char *file) {
    g_autofree char *whole = g_canonicalize_filename(programme->path, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    return g_canonicalize_filename(file, folder);
}

static bool make_plan(ThrongProgramme *programme, ThrongVrRequest request, int seed, bool afresh, ThrongError *error) {
    const ThrongScenario *scenario = programme->scenario;
    const char *file = request.study ? request.study : throng_study_progress_plan_file(programme->progress, afresh);
    ThrongStudyPlan *plan = programme->plan =
        file ? throng_study_plan_read(file, scenario, error) : throng_study_plan_new(scenario);
    if (!plan || (request.trials && !throng_study_plan_order(plan, request.trials, error)))
        return false;
    plan->seed = seed == THRONG_NONE ? plan->seed : seed;
    if (!request.study && (request.trials || seed != THRONG_NONE))
        forget_order(programme);
    if (request.replay)
        replace_path(&plan->replay, request.replay);
    if (request.talk)
        replace_path(&plan->talk, request.talk);
    if (!plan->talk && scenario->staging.talk)
        plan->talk = beside_scenario(programme, scenario->staging.talk);
    return true;
}

static bool settle_plan(ThrongProgramme *programme, const char *participant, ThrongError *error) {
    ThrongStudyPlan *plan = programme->plan;
    throng_study_plan_settle(plan);
    if (!throng_study_progress_reconcile(programme->progress, plan, error))
        return false;
    programme->enrolled = (int)plan->participants->len;
    if (!choose_participant(programme, participant, error) ||
        (!plan->participants->len && !throng_study_plan_enrol(plan, NULL, error)))
        return false;
    throng_study_plan_settle(plan);
    return true;
}

static bool check_replay(const ThrongProgramme *programme, ThrongError *error) {
    const ThrongTracks *tracks = programme->replay->trajectories;
    g_autoptr(ThrongShape) floor = throng_shape_read(programme->scenario->site.walkable_wkt);
    ThrongPoint low, high, from, to;
    throng_shape_extent(floor, &low, &high);
    throng_tracks_extent(tracks, &from, &to);
    if (from.x > high.x || from.y > high.y || to.x < low.x || to.y < low.y)
        return throng_fail(error, "%s: its people are nowhere on the floor of %s; give a run of the same place",
                           programme->plan->replay, programme->path);
    double last_s = throng_clock_time(throng_tracks_clock(tracks), throng_tracks_last_frame(tracks));
    return programme->replay_from_s < last_s ||
           throng_fail(error, "%s: ends at %.1f s, before %s begins; give the run that it was made from",
                       programme->plan->replay, last_s, programme->path);
}

/* A scenario that was made from a run begins at its own time in it; a simulated run begins with the scenario. */
static bool read_replay(ThrongProgramme *programme, ThrongError *error) {
    const char *path = programme->plan->replay;
    if (!path)
        return true;
    const ThrongRun *run = programme->replay = throng_run_read(path, error);
    if (!run)
        return false;
    if (!throng_tracks_count(run->trajectories))
        return throng_fail(error, "%s: has no trajectories to replay; simulate the crowd instead", path);
    const ThrongOrigin *origin = &programme->scenario->origin;
    double first_s =
        throng_clock_time(throng_tracks_clock(run->trajectories), throng_tracks_first_frame(run->trajectories));
    programme->replay_from_s = !g_strcmp0(run->input.format, "scenario") ? 0
                               : origin->demand                          ? origin->start_s
                                                                         : first_s;
    g_autofree char *record_file = g_build_filename(path, THRONG_RUN_FILE, NULL);
    g_autoptr(json_t) record = throng_json_load(record_file, THRONG_MOST_SCENARIO_MB, error);
    if (!record)
        return false;
    programme->replayed_trial =
        g_strdup(json_string_value(json_object_get(json_object_get(record, "simulation"), "trial")));
    programme->unpeopled = *programme->scenario;
    programme->unpeopled.sources = programme->training->sources;
    programme->unpeopled.crowds = programme->training->crowds;
    programme->unpeopled.people = programme->training->people;
    /* Filmed people would all vanish where the footage ends, so the trial ends there. */
    double last_s =
        throng_clock_time(throng_tracks_clock(run->trajectories), throng_tracks_last_frame(run->trajectories));
    if (g_strcmp0(run->input.format, "scenario"))
        programme->unpeopled.duration_s = fmin(programme->scenario->duration_s, last_s - programme->replay_from_s);
    return check_replay(programme, error);
}

static bool read_talk(ThrongProgramme *programme, ThrongError *error) {
    const char *path = programme->plan->talk;
    const ThrongStaging *staging = &programme->scenario->staging;
    bool talks = false;
    for (int i = 0; i < staging->cue_count; i++)
        talks = talks || !g_strcmp0(staging->cues[i].sound, "talk");
    if (path && !talks)
        return throng_fail(error, "%s: has no talk, so %s would never be heard; stage a cue with \"sound\": \"talk\"",
                           programme->path, path);
    programme->talk = path ? throng_sound_read(path, error) : NULL;
    return !path || programme->talk;
}

/* Every participant must see the same place, so a study does not go on without its picture. */
static bool read_floor_picture(ThrongProgramme *programme, ThrongError *error) {
    static const unsigned char JPEG[] = {0xff, 0xd8, 0xff};
    const char *file = programme->scenario->staging.floor_picture.file;
    if (!file)
        return true;
    g_autofree char *path = beside_scenario(programme, file);
    g_autoptr(GMappedFile) mapped =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    size_t size = mapped ? g_mapped_file_get_length(mapped) : 0;
    if (size < sizeof JPEG || size > LARGEST_PICTURE_MB << 20 ||
        memcmp(g_mapped_file_get_contents(mapped), JPEG, sizeof JPEG) != 0)
        return throng_fail(error, "%s: %s; correct staging.floor_picture in %s, or remove it", path,
                           mapped ? "is no JPEG of up to 50 MB" : "cannot be read", programme->path);
    programme->floor_picture = g_bytes_new(g_mapped_file_get_contents(mapped), size);
    return true;
}

/* The page hands over to a newcomer only when it is told to, so that a reload gives no one another's id. */
static const char *predecessor_of(const ThrongProgramme *programme, int participant) {
    const ThrongStudyPlan *plan = programme->plan;
    bool takes_over = programme->only == THRONG_NONE && participant > 0 &&
                      !throng_study_progress_has_begun(programme->progress, plan, participant) &&
                      throng_study_progress_has_begun(programme->progress, plan, participant - 1);
    return takes_over ? throng_study_plan_participant(plan, participant - 1)->id : NULL;
}

ThrongLiveTrial *throng_programme_trial(const ThrongProgramme *programme, int participant, int trial,
                                        ThrongError *error) {
    const ThrongStudyPlan *plan = programme->plan;
    const ThrongEnrolment *enrolment = throng_study_plan_participant(plan, participant);
    ThrongPlannedTrial planned = g_array_index(enrolment->trials, ThrongPlannedTrial, trial);
    bool trains = planned.script == THRONG_TRAINING, replays = !trains && programme->replay;
    ThrongTrialSetup setup = {
        .crowd = {.simulation = {.scenario = trains    ? programme->training
                                             : replays ? &programme->unpeopled
                                                       : programme->scenario,
                                 .settings = programme->settings,
                                 .trial = MAX(planned.script, 0),
                                 .threads = programme->threads},
                  .replay = replays ? programme->replay->trajectories : NULL,
                  .replay_from_s = programme->replay_from_s},
        .heading = {.participant = enrolment->id,
                    .name = throng_study_plan_name(plan, planned),
                    .number = trial + 1,
                    .training = trains},
        .count = (int)enrolment->trials->len,
        .targets = trains ? programme->training->staging.training.targets : (ThrongPoints){0},
        .walk_m_s = plan->walk_m_s,
        .run_m_s = plan->run_m_s,
        .talk_url = programme->talk && !trains ? THRONG_TALK_PATH : NULL,
        .floor_url = programme->floor_picture && !trains ? THRONG_FLOOR_PATH : NULL,
        .follows = predecessor_of(programme, participant),
    };
    setup.crowd.simulation.settings.simulation.seed = planned.seed;
    const char *replayed = replays ? programme->replayed_trial : NULL;
    if (replayed && programme->scenario->trials->len && !g_str_equal(replayed, setup.heading.name)) {
        throng_fail(error,
                    "%s: is a run of \"%s\", and would not fit the script of \"%s\"; add --trials \"training,%s\"",
                    plan->replay, replayed, setup.heading.name, replayed);
        return NULL;
    }
    ThrongError cause;
    ThrongLiveTrial *opened = throng_trial_open(&setup, &cause);
    if (!opened)
        throng_fail(error, "%s: %s%s", programme->path, trains ? "in the training scene, " : "", cause.message);
    return opened;
}

/* Each script once. */
static bool dry_run(const ThrongProgramme *programme, ThrongError *error) {
    g_autofree bool *tried = g_new0(bool, programme->scenario->trials->len + 2);
    for (int i = 0; i < (int)programme->plan->participants->len; i++) {
        const GArray *trials = throng_study_plan_participant(programme->plan, i)->trials;
        for (int n = 0; n < (int)trials->len; n++) {
            bool *done = &tried[g_array_index(trials, ThrongPlannedTrial, n).script - THRONG_TRAINING];
            g_autoptr(ThrongLiveTrial) trial = *done ? NULL : throng_programme_trial(programme, i, n, error);
            if (!*done && !trial)
                return false;
            *done = true;
        }
    }
    return true;
}

static void voice_doubts(const ThrongProgramme *programme, ThrongVrRequest request, const ThrongOptions *options) {
    g_autoptr(GPtrArray) doubts = g_ptr_array_new_with_free_func(g_free);
    throng_scenario_doubts(programme->scenario, doubts);
    throng_settings_doubts(&programme->settings, options->simulation, doubts);
    for (guint i = 0; request.warn && i < doubts->len; i++)
        request.warn(doubts->pdata[i], request.user);
}

bool throng_programme_open(ThrongProgramme *programme, const char *scenario, const char *folder,
                           ThrongVrRequest request, const ThrongOptions *options, ThrongError *error) {
    *programme = (ThrongProgramme){.path = scenario, .folder = folder, .threads = options->threads};
    int seed = THRONG_NONE;
    if (!read_scenario(programme, options, &seed, error))
        return false;
    voice_doubts(programme, request, options);
    programme->progress = throng_study_progress_open(folder, error);
    return programme->progress &&
           throng_study_progress_check_scenario(programme->progress, programme->scenario, error) &&
           make_plan(programme, request, seed, options->force, error) &&
           settle_plan(programme, request.participant, error) && read_replay(programme, error) &&
           read_talk(programme, error) && read_floor_picture(programme, error) && dry_run(programme, error);
}

bool throng_programme_call(ThrongProgramme *programme, int *participant, ThrongError *error) {
    ThrongStudyPlan *plan = programme->plan;
    *participant = programme->only != THRONG_NONE ? programme->only
                                                  : throng_study_progress_next_participant(programme->progress, plan);
    if (*participant != THRONG_NONE || !plan->open)
        return true;
    *participant = (int)plan->participants->len;
    if (!throng_study_plan_enrol(plan, NULL, error))
        return false;
    throng_study_plan_settle(plan);
    return true;
}

bool throng_programme_has_next(const ThrongProgramme *programme) {
    return programme->only == THRONG_NONE &&
           (programme->plan->open ||
            throng_study_progress_next_participant(programme->progress, programme->plan) != THRONG_NONE);
}

void throng_programme_clear(ThrongProgramme *programme) {
    g_clear_pointer(&programme->floor_picture, g_bytes_unref);
    g_clear_pointer(&programme->talk, g_bytes_unref);
    throng_run_free(programme->replay);
    g_free(programme->replayed_trial);
    throng_study_plan_free(programme->plan);
    throng_study_progress_close(programme->progress);
    throng_scenario_free(programme->training);
    throng_scenario_free(programme->scenario);
}
