#include "tracking/link_cost.h"

static const double LINK_COST = 2;
static const double HIDDEN_COST_PER_S = 2.7;
static const double EDGE_END_COST = 1, LOOSE_END_COST = 6.4;
/* A partial track with little in it may well be no one, so its end costs no more than its evidence: how far its
 * confidences have stood above an even one, and for how long. */
static const double EVIDENCE_PER_S = 10, EVEN_CONFIDENCE = 0.33;
/* The depth of an end is judged where the person would be this much later. */
static const double LEAVING_S = 0.3;

/* Looks cost this much for each unit by which their similarity falls short of an even one. */
static const double LOOK_COST = 13, EVEN_SIMILARITY = 0.33, MOST_LOOK_COST = 6;
/* Looks count half when the poorer one rests on this many clear views. */
static const double HALF_VIEWS = 1;
static const double LOOK_MEMORY_S = 12;

/* A loose end has at least this evidence. */
static const double SURE_EVIDENCE = 6;
/* Resuming saves this much, less this much for each unit of log(1 + seconds hidden). */
static const double RESUME_GAIN = 9, RESUME_COST_PER_LOG_S = 1.5;
/* The cost of having stopped or turned while hidden. */
static const double TURN_COST = 3;

void throng_partial_extend(ThrongPartialTrack *partial, const ThrongPartialTrack *from, const ThrongTracklet *tracklet,
                           int direction, const ThrongLinkModel *model) {
    const ThrongTrackerView *view = model->view;
    ThrongCourse course = from ? from->course : (ThrongCourse){0};
    double evidence = from ? from->evidence : 0;
    for (int i = 0; i < tracklet->count; i++) {
        const ThrongObservation *observation = &tracklet->observations[direction > 0 ? i : tracklet->count - 1 - i];
        throng_course_observe(&course, observation, view->foreshortening);
        evidence += EVIDENCE_PER_S * view->step_s * (observation->detection.confidence - EVEN_CONFIDENCE);
    }
    partial->course = course;
    partial->evidence = MAX(evidence, 0);
    partial->tracklets = 1 + (from ? from->tracklets : 0);
    partial->depth = throng_view_depth(view, throng_course_place(&course, direction * LEAVING_S), course.height);
    if (from)
        throng_look_blend(&partial->look, &from->look, exp(-tracklet->count * view->step_s / LOOK_MEMORY_S),
                          &tracklet->look);
    else
        partial->look = tracklet->look;
    throng_metric_embed(model->metric, &partial->look, &partial->embedding);
}

bool throng_partial_is_loose(const ThrongPartialTrack *partial) {
    return partial->depth > 0 && partial->evidence >= SURE_EVIDENCE;
}

static double end_cost(const ThrongPartialTrack *partial) {
    return MIN(EDGE_END_COST + partial->depth * (LOOSE_END_COST - EDGE_END_COST), partial->evidence);
}

static double look_cost(const ThrongPartialTrack *past, const ThrongPartialTrack *future,
                        const ThrongLinkModel *model) {
    double views = MIN(past->embedding.views, future->embedding.views);
    double shortfall = EVEN_SIMILARITY - throng_embedding_similarity(&past->embedding, &future->embedding);
    return model->appearance_weight * MIN(LOOK_COST * views / (views + HALF_VIEWS) * shortfall, MOST_LOOK_COST);
}

static double hidden_s(const ThrongPartialTrack *past, const ThrongPartialTrack *future, const ThrongLinkModel *model) {
    return MAX(future->course.time_s - past->course.time_s - model->view->step_s, 0);
}

double throng_link_gain(const ThrongPartialTrack *past, const ThrongPartialTrack *future,
                        const ThrongLinkModel *model) {
    float foreshortening = model->view->foreshortening;
    if (!throng_course_may_lead(&past->course, &future->course, foreshortening))
        return 0;
    double gain = end_cost(past) + end_cost(future) - LINK_COST - HIDDEN_COST_PER_S * hidden_s(past, future, model) +
                  throng_course_agreement(&past->course, &future->course, foreshortening);
    bool looks_could_tip_it = gain + model->appearance_weight * LOOK_COST * (1 - EVEN_SIMILARITY) > 0;
    return looks_could_tip_it ? gain - look_cost(past, future, model) : 0;
}

double throng_resume_gain(const ThrongPartialTrack *past, const ThrongPartialTrack *future,
                          const ThrongLinkModel *model) {
    float foreshortening = model->view->foreshortening;
    double walked_on = throng_course_agreement(&past->course, &future->course, foreshortening);
    double turned = throng_course_nearness(&past->course, &future->course, foreshortening) - TURN_COST;
    return RESUME_GAIN * MIN(past->depth, future->depth) -
           RESUME_COST_PER_LOG_S * log1p(hidden_s(past, future, model)) + MAX(walked_on, turned) -
           look_cost(past, future, model);
}
