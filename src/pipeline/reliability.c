#include "pipeline/reliability.h"

#include "pipeline/model.h"

/* In a longer step a walker leaves their own box, and could as well be their neighbour. */
static const double LONGEST_STEP_S = 0.35;
/* A smaller person has no parts to tell them by. */
static const double LEAST_HEIGHT_PX = 18;

/* A share of the picture. */
static const double LEAST_STIR = 0.003;
/* Sound tracks hold nine tenths of what was detected, and under half of their ends lie in mid-floor. It takes some
 * tracks to tell. */
static const double LEAST_EXPLAINED = 0.72, MOST_LOOSE = 0.65, LEAST_TRACKED = 0.6;
enum {
    TELLING_TRACKS = 20
};

static bool is_too_small(const ThrongModel *model) {
    return model->usual_px * model->shrink < LEAST_HEIGHT_PX;
}

bool throng_saw_motion(const ThrongModel *model) {
    return model->covered > LEAST_STIR;
}

bool throng_size_is_guessed(const ThrongModel *model) {
    return model->size_uncertainty >= THRONG_GUESSED_SIZE;
}

const char *throng_obstacle_to_counts(const ThrongModel *model) {
    return throng_size_is_guessed(model) && throng_saw_motion(model)
               ? "Something moves, but it is too small or too faint to be made out as people; they need about 15 "
                 "pixels."
               : NULL;
}

bool throng_can_tell_apart(const ThrongModel *model) {
    return model->largest_crowd <= THRONG_DENSE_CROWD && !is_too_small(model);
}

const char *throng_obstacle_to_tracks(const ThrongContext *context) {
    if (context->step_s > LONGEST_STEP_S)
        return "The frame rate is too low to follow people from one frame to the next; that takes 3 frames a second.";
    if (context->options->detections || context->options->model || throng_can_tell_apart(context->model))
        return NULL;
    return is_too_small(context->model) ? "People are too small in the picture to be followed singly."
                                        : "The crowd is too dense to follow people singly.";
}

const char *throng_doubt_of_tracks(const ThrongContext *context, const ThrongRun *run) {
    const ThrongTrackQuality *quality = &run->track_quality;
    if (!context->finds && quality->person_s < LEAST_TRACKED * run->shown_person_s)
        return "The crowd is too dense, or too far, for the detector given: it follows only a few of the people.";
    bool is_poor = quality->explained_share < LEAST_EXPLAINED || quality->loose_share > MOST_LOOSE;
    return is_poor && quality->tracks >= TELLING_TRACKS && !context->options->detections
               ? "People could not be followed reliably: their tracks kept breaking, or left too many of them out."
               : NULL;
}

void throng_give_up_tracks(ThrongRun *run, const char *reason) {
    throng_tracks_free(g_steal_pointer(&run->boxes));
    throng_tracks_free(g_steal_pointer(&run->trajectories));
    throng_run_skip(run, THRONG_STAGE_TRACKS, "%s", reason);
    throng_run_skip(run, THRONG_STAGE_GROUPS, "Groups are found in tracks, and there are none.");
}
