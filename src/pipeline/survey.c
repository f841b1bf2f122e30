/* The survey: from samples of the footage to a model of the scene. */
#include "core/limits.h"
#include "core/threads.h"
#include "detect/learnt/training.h"
#include "foreground/light.h"
#include "foreground/walkers.h"
#include "formats/scene/roi_file.h"
#include "pipeline/cadence.h"
#include "pipeline/model.h"
#include "pipeline/options.h"
#include "pipeline/scale.h"

enum {
    MOST_PIXELS = 1280 * 800, /* of a sample */
    LEAST_SIDE = 32,
    ENOUGH_WALKERS = 24,
};

static const double LEAST_WINDOW_S = 10;
/* In less time, walkers do not leave the floor that they hide. */
static const double LEAST_FOOTAGE_S = 2;
/* With less foreground than this, and few walkers, a window showed an empty scene. */
static const double EMPTY_SHARE = 0.02;

struct ThrongSurvey {
    const ThrongOptions *options;
    ThrongModel *model;
    ThrongSampler sampler;
    ThrongCadence cadence;
    double end_s; /* of what may be sampled */
    bool is_done, saw_people;
    GArray *walkers; /* of every window; those of earlier ones belong to no sample */
    /* Of the latest window. The model keeps the first one's background, which is where the stream begins. */
    ThrongBackground background;
    double covered[THRONG_MOST_SAMPLES];
};

static void start_window(ThrongSurvey *survey, double start_s) {
    double end_s = MIN(start_s + survey->options->settings.survey.window_s, survey->end_s);
    throng_sampler_start(&survey->sampler, start_s, end_s, !(survey->model->footage.duration_s > 0));
}

static bool read_region(ThrongSurvey *survey, ThrongError *error) {
    ThrongModel *model = survey->model;
    int width = model->footage.width, height = model->footage.height, shrink = survey->sampler.shrink;
    model->region = throng_plane_new(width / shrink, height / shrink);
    throng_plane_fill(&model->region, 255);
    return (!survey->options->roi || throng_roi_read(survey->options->roi, width, height, &model->region, error)) &&
           throng_scene_ignore(model->scene, width, &model->region, error);
}

static bool check_footage(const ThrongFootage *footage, ThrongError *error) {
    if (MIN(footage->width, footage->height) < LEAST_SIDE || MAX(footage->width, footage->height) > THRONG_MOST_SIDE_PX)
        return throng_fail(error, "%s: is %dx%d; give footage with sides of %d to %d pixels", footage->name,
                           footage->width, footage->height, LEAST_SIDE, THRONG_MOST_SIDE_PX);
    return (footage->fps > 0 && isfinite(footage->fps)) ||
           throng_misuse(error, "%s: its frame rate cannot be %g", footage->name, footage->fps);
}

ThrongSurvey *throng_survey_open(ThrongFootage footage, const ThrongOptions *options, ThrongError *error) {
    footage.name = footage.name ? footage.name : "footage";
    if (!check_footage(&footage, error))
        return NULL;
    footage.name = g_strdup(footage.name);
    ThrongModel *model = g_new(ThrongModel, 1);
    *model = (ThrongModel){.footage = footage, .warnings = g_ptr_array_new_with_free_func(g_free)};
    ThrongSurvey *survey = g_new(ThrongSurvey, 1);
    /* A short period is surveyed with what follows it, since a few frames cannot tell floor from people. */
    double end_s = footage.duration_s > 0 ? footage.duration_s : INFINITY, window_s = options->settings.survey.window_s;
    double start_s = MAX(MIN(options->start_s, end_s - LEAST_WINDOW_S), 0);
    *survey = (ThrongSurvey){
        .options = options,
        .model = model,
        .sampler = {.shrink = (int)ceil(sqrt((double)footage.width * footage.height / MOST_PIXELS)),
                    .frame_s = 1 / footage.fps},
        .end_s = MIN(end_s, MAX(options->end_s, start_s + window_s)),
        .walkers = g_array_new(FALSE, FALSE, sizeof(ThrongWalker)),
    };
    start_window(survey, start_s);
    model->scene = throng_scene_read(options->scene, options->camera, options->settings.camera, error);
    if (model->scene &&
        throng_scene_camera(model->scene, footage.width, footage.height, &model->camera, model->warnings, error) &&
        read_region(survey, error))
        return survey;
    throng_survey_close(survey);
    return NULL;
}

double throng_survey_wants(const ThrongSurvey *survey) {
    const ThrongSampler *sampler = &survey->sampler;
    /* Repeats show only in frames that follow each other. */
    bool wants_all = sampler->count && !throng_sampler_is_full(sampler) && !throng_cadence_is_plain(&survey->cadence);
    return survey->is_done ? INFINITY : wants_all ? survey->cadence.offered_s : sampler->wanted_s;
}

typedef struct {
    ThrongSurvey *survey;
    ThrongMixture *mixture;
    GArray *found[THRONG_MOST_SAMPLES];
} Search;

static void classify_sample(void *shared, int index) {
    Search *search = shared;
    ThrongSurvey *survey = search->survey;
    ThrongSample *sample = &survey->sampler.samples[index];
    throng_sample_classify(sample, &survey->background, search->mixture);
    ThrongImagePlane inside = throng_mask_shrunk(&sample->mask, 1);
    throng_mask_keep(&inside, &survey->model->region);
    survey->covered[index] = throng_mask_share(&inside);
    throng_plane_clear(&inside);
}

static void search_sample(void *shared, int index) {
    Search *search = shared;
    const ThrongSampler *sampler = &search->survey->sampler;
    ThrongBlobs blobs = throng_mask_blobs(&sampler->samples[index].mask);
    search->found[index] = g_array_new(FALSE, FALSE, sizeof(ThrongWalker));
    for (int label = 1; label < blobs.count; label++)
        if (throng_blob_walks(sampler->samples, sampler->count, index, &blobs, label, &search->survey->model->region))
            g_array_append_val(search->found[index], ((ThrongWalker){throng_blob_box(blobs.blobs[label]), index}));
    throng_blobs_clear(&blobs);
}

/* Samples that were taken in another light show the whole floor as foreground, from one to the next. */
static void drop_other_lights(ThrongSurvey *survey) {
    int count = survey->sampler.count, clearest = 0, kept = 0;
    for (int i = 0; i < count; i++)
        clearest = survey->covered[i] < survey->covered[clearest] ? i : clearest;
    bool drops[THRONG_MOST_SAMPLES] = {false};
    for (int step = -1; step <= 1; step += 2) {
        for (int i = clearest, last_kept = clearest; i >= 0 && i < count; i += step) {
            drops[i] = survey->covered[i] > survey->covered[last_kept] + THRONG_SUDDEN_SHARE;
            last_kept = drops[i] ? last_kept : i;
        }
    }
    for (int i = 0; i < count; i++)
        if (!drops[i])
            survey->covered[kept++] = survey->covered[i];
    throng_sampler_drop(&survey->sampler, drops);
}

/* Learns the window's background and finds its walkers. Returns whether it showed people. */
static bool study_window(ThrongSurvey *survey) {
    const ThrongOptions *options = survey->options;
    int count = survey->sampler.count;
    double started_s = throng_process_cpu_s(), covered = 0;
    throng_background_clear(&survey->background);
    survey->background = throng_background_learn(survey->sampler.samples, count, options->threads);
    for (guint i = 0; i < survey->walkers->len; i++)
        g_array_index(survey->walkers, ThrongWalker, i).sample = -1;
    Search search = {survey, throng_mixture_new(&survey->background, options->settings.foreground), {0}};
    throng_for_each(options->threads, count, classify_sample, &search);
    drop_other_lights(survey);
    count = survey->sampler.count;
    throng_for_each(options->threads, count, search_sample, &search);
    throng_mixture_free(search.mixture);
    for (int i = 0; i < count; i++) {
        g_array_append_vals(survey->walkers, search.found[i]->data, search.found[i]->len);
        g_array_unref(search.found[i]);
        covered += survey->covered[i] / count;
    }
    if (!survey->model->background.seen.pixels) {
        survey->model->background = throng_background_shrunk(&survey->background, 1);
        survey->model->covered = covered;
    }
    survey->model->cpu_s += throng_process_cpu_s() - started_s;
    survey->saw_people =
        survey->walkers->len >= ENOUGH_WALKERS || covered > EMPTY_SHARE * throng_mask_share(&survey->model->region);
    return survey->saw_people;
}

bool throng_survey_push(ThrongSurvey *survey, const ThrongFrame *frame, ThrongError *error) {
    ThrongPicture picture;
    if (!survey->model)
        return throng_misuse(error, "the survey is finished; open another");
    if (!throng_frame_picture(frame, &survey->model->footage, &picture, error))
        return false;
    if (survey->is_done)
        return true;
    /* The window before stays until there is a frame to show that the footage goes on. */
    if (throng_sampler_is_full(&survey->sampler) && frame->time_s >= survey->sampler.wanted_s)
        start_window(survey, frame->time_s);
    const ThrongSampler *sampler = &survey->sampler;
    bool is_in_window = !throng_sampler_is_full(sampler) && (sampler->count || frame->time_s >= sampler->wanted_s);
    if (is_in_window && !throng_cadence_is_plain(&survey->cadence) &&
        throng_cadence_push(&survey->cadence, &picture.y, frame->time_s, sampler->frame_s) == THRONG_FRAME_REPEATED &&
        throng_cadence_length(&survey->cadence) > 1)
        return true;
    bool was_full = throng_sampler_is_full(&survey->sampler);
    throng_sampler_offer(&survey->sampler, &picture, frame->time_s);
    if (!was_full && throng_sampler_is_full(&survey->sampler)) {
        /* An empty scene is tried again, ever further on. */
        double window_s = survey->options->settings.survey.window_s;
        survey->sampler.wanted_s = frame->time_s + MAX(frame->time_s - survey->options->start_s - window_s, 0) / 2;
        survey->sampler.wanted_s = MAX(survey->sampler.wanted_s, survey->sampler.end_s);
        survey->is_done = study_window(survey) || survey->sampler.wanted_s + window_s / 4 > survey->end_s;
    }
    return true;
}

static void shrink_model(ThrongSurvey *survey, int factor) {
    ThrongModel *model = survey->model;
    ThrongBackground *backgrounds[] = {&model->background, &survey->background};
    for (size_t i = 0; i < G_N_ELEMENTS(backgrounds); i++) {
        ThrongBackground shrunk = throng_background_shrunk(backgrounds[i], factor);
        throng_background_clear(backgrounds[i]);
        *backgrounds[i] = shrunk;
    }
    ThrongImagePlane region = throng_mask_shrunk(&model->region, factor);
    throng_plane_clear(&model->region);
    model->region = region;
    model->usual_px /= factor;
    model->perspective = throng_perspective_scaled(model->perspective, 1.0 / factor);
    throng_sampler_shrink(&survey->sampler, factor);
    model->shrink = survey->sampler.shrink;
}

static void learn_people(ThrongSurvey *survey) {
    ThrongModel *model = survey->model;
    ThrongMixture *mixture = throng_mixture_new(&survey->background, survey->options->settings.foreground);
    ThrongCamera camera =
        throng_camera_scaled(&model->camera, 1.0 / model->shrink, model->region.width, model->region.height);
    model->bodies = throng_bodies_of(&model->perspective, &camera);
    ThrongSet set = {survey->sampler.samples,
                     survey->sampler.count,
                     &survey->background,
                     mixture,
                     &model->region,
                     model->bodies,
                     camera};
    ThrongCutouts cutouts = throng_cutouts_gather(&set, survey->options->threads);
    /* The samples and the lessons are the two large things in memory, and are never there together. */
    throng_sampler_clear(&survey->sampler);
    model->perceptron = throng_train_detector(&set, &cutouts, survey->options->threads);
    model->largest_crowd = cutouts.largest_crowd;
    model->is_colourless = cutouts.is_colourless;
    throng_cutouts_clear(&cutouts);
    throng_mixture_free(mixture);
}

ThrongModel *throng_survey_finish(ThrongSurvey *survey, ThrongError *error) {
    ThrongModel *model = survey->model;
    if (!model) {
        throng_misuse(error, "the survey is finished; open another");
        return NULL;
    }
    if (!survey->sampler.count) {
        throng_fail(error, "%s: is too short to show motion; give at least a second of footage", model->footage.name);
        return NULL;
    }
    if (!survey->is_done && !throng_sampler_is_full(&survey->sampler))
        study_window(survey);
    double started_s = throng_process_cpu_s();
    /* In an empty scene, a clock that ticks in the picture would pass for a low rate. */
    model->picture_frames = survey->saw_people || survey->walkers->len ? throng_cadence_length(&survey->cadence) : 1;
    if (model->footage.duration_s > 0 && model->footage.duration_s < LEAST_FOOTAGE_S)
        g_ptr_array_add(model->warnings, g_strdup("The footage is too short to tell people from the floor, so many are "
                                                  "missed, more than the intervals allow for. Give at least 10 s."));
    ThrongSighted sighted = {&survey->sampler, survey->walkers, 0};
    for (int i = 0; i < survey->sampler.count; i++)
        sighted.foreground_px += survey->covered[i] * model->region.width * model->region.height;
    double shrink = throng_scale_settle(model, &sighted, survey->options);
    shrink_model(survey, CLAMP((int)shrink, 1, MAX(MIN(model->region.width, model->region.height) / LEAST_SIDE, 1)));
    learn_people(survey);
    model->cpu_s += throng_process_cpu_s() - started_s;
    survey->is_done = true;
    return g_steal_pointer(&survey->model);
}

void throng_survey_close(ThrongSurvey *survey) {
    if (!survey)
        return;
    throng_model_free(survey->model);
    throng_cadence_clear(&survey->cadence);
    throng_sampler_clear(&survey->sampler);
    throng_background_clear(&survey->background);
    g_array_unref(survey->walkers);
    g_free(survey);
}
