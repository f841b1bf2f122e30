/* The survey: from samples of the footage to a model of the scene. */
#include "core/limits.h"
#include "core/threads.h"
#include "detect/learnt/training.h"
#include "foreground/light.h"
#include "foreground/masks.h"
#include "formats/scene/roi_file.h"
#include "pipeline/cadence.h"
#include "pipeline/model.h"
#include "pipeline/options.h"
#include "pipeline/survey/looks.h"
#include "pipeline/survey/scale.h"
#include "pipeline/survey/stored.h"

enum {
    MOST_PIXELS = 1280 * 800, /* of a sample */
    LEAST_SIDE = 32,
};

static const double LEAST_WINDOW_S = 10;

struct ThrongSurvey {
    const ThrongOptions *options;
    ThrongModel *model;
    ThrongSampler sampler;
    ThrongCadence cadence;
    double end_s; /* of what may be sampled */
    bool is_done;
    /* Of the latest window. The model keeps the first one's background, which is where the stream begins. */
    ThrongBackground background;
    double covered[THRONG_MOST_SAMPLES];
    ThrongSurveyLooks looks;
    ThrongStoredSurvey stored;
    bool has_tried_stored;
};

static void start_window(ThrongSurvey *survey, double start_s) {
    double end_s = MIN(start_s + survey->options->settings.survey.window_s, survey->end_s);
    throng_sampler_start(&survey->sampler, start_s, end_s, !(survey->model->footage.duration_s > 0));
}

static bool read_region(ThrongSurvey *survey, ThrongError *error) {
    ThrongModel *model = survey->model;
    int width = model->footage.width, height = model->footage.height, shrink = survey->sampler.shrink;
    throng_plane_clear(&model->region);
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

static bool open_network(ThrongModel *model, const ThrongOptions *options, ThrongError *error) {
    if (options->model)
        model->network = throng_network_open(options->model, options->settings.model.person_class, error);
    return model->network || !options->model;
}

ThrongSurvey *throng_survey_open(ThrongFootage footage, const ThrongOptions *options, ThrongError *error) {
    footage.name = footage.name ? footage.name : "footage";
    if (!check_footage(&footage, error))
        return NULL;
    footage.name = g_strdup(footage.name);
    ThrongModel *model = g_new(ThrongModel, 1);
    *model = (ThrongModel){.footage = footage,
                           .vacancy = throng_vacancy_new(footage.width, footage.height),
                           .trial = {.input = options->settings.model.input},
                           .looks = g_array_new(FALSE, FALSE, sizeof(ThrongSurveyedLook)),
                           .warnings = g_ptr_array_new_with_free_func(g_free)};
    ThrongSurvey *survey = g_new(ThrongSurvey, 1);
    /* A short period is surveyed with what follows it, since a few frames cannot tell floor from people. */
    double end_s = footage.duration_s > 0 ? footage.duration_s : INFINITY, window_s = options->settings.survey.window_s;
    double start_s = MAX(MIN(options->start_s, end_s - LEAST_WINDOW_S), 0);
    if (options->survey_end_s > 0) {
        start_s = options->start_s;
        end_s = options->survey_end_s;
    }
    *survey = (ThrongSurvey){
        .options = options,
        .model = model,
        .sampler = {.shrink = (int)ceil(sqrt((double)footage.width * footage.height / MOST_PIXELS)),
                    .frame_s = 1 / footage.fps,
                    .step_s = throng_step_s(footage.fps)},
        .end_s = MIN(end_s, MAX(options->end_s, start_s + window_s)),
    };
    start_window(survey, start_s);
    model->scene = throng_scene_read(options->scene, options->camera, options->settings.camera, error);
    if (model->scene &&
        throng_scene_camera(model->scene, footage.width, footage.height, &model->camera, model->warnings, error) &&
        read_region(survey, error) && open_network(model, options, error) &&
        (!options->survey || throng_stored_survey_read(options->survey, &survey->stored, error)))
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

/* Learns the window's background, and looks for its people. */
static bool study_window(ThrongSurvey *survey, ThrongError *error) {
    const ThrongOptions *options = survey->options;
    ThrongModel *model = survey->model;
    ThrongSampler *sampler = &survey->sampler;
    double started_s = throng_process_cpu_s();
    throng_background_clear(&survey->background);
    survey->background = throng_background_learn(sampler->samples, sampler->count, options->threads);
    Search search = {survey, throng_mixture_new(&survey->background, options->settings.foreground)};
    throng_for_each(options->threads, sampler->count, classify_sample, &search);
    throng_mixture_free(search.mixture);
    drop_other_lights(survey);
    if (!model->background.seen.pixels) {
        model->background = throng_background_shrunk(&survey->background, 1);
        model->verticals = throng_verticals_find(&model->background.picture.y);
        /* The user's own files were made for the picture as one view. */
        if (!options->scene && !options->camera && !options->roi && !options->counts && !options->detections &&
            !options->pane.width)
            model->panes = throng_split_screen(&model->background.picture.y);
        for (int i = 0; i < sampler->count; i++)
            model->covered += survey->covered[i] / sampler->count;
    }
    bool has_looked =
        throng_survey_look(&survey->looks, model, sampler, &survey->background, survey->covered, options, error);
    model->cpu_s += throng_process_cpu_s() - started_s;
    return has_looked;
}

/* Ends the survey with the stored one, if that fits the first frame. */
static bool try_stored(ThrongSurvey *survey, const ThrongPicture *frame, ThrongError *error) {
    ThrongModel *model = survey->model;
    ThrongStoredSurvey *stored = &survey->stored;
    survey->has_tried_stored = true;
    if (!throng_stored_survey_fits(stored, frame, survey->options->settings.foreground)) {
        model->misfit_warning = g_strdup("The run given with --survey holds no survey of this view in this light, so "
                                         "the footage was surveyed afresh.");
        g_ptr_array_add(model->warnings, model->misfit_warning);
        return true;
    }
    survey->is_done = model->is_stored = model->saw_people = true;
    survey->looks.fit = stored->size;
    model->shrink = survey->sampler.shrink = stored->shrink;
    model->picture_frames = stored->picture_frames;
    model->covered = stored->covered;
    model->verticals = stored->verticals;
    model->background = stored->background;
    model->perceptron = stored->perceptron;
    throng_vacancy_clear(&model->vacancy);
    model->vacancy = stored->vacancy;
    *stored = (ThrongStoredSurvey){0};
    return throng_survey_open_reference(model, error) && read_region(survey, error);
}

bool throng_survey_push(ThrongSurvey *survey, const ThrongFrame *frame, ThrongError *error) {
    ThrongPicture picture;
    if (!survey->model)
        return throng_misuse(error, "the survey is finished; open another");
    if (!throng_frame_picture(frame, &survey->model->footage, &picture, error))
        return false;
    if (survey->options->survey && !survey->has_tried_stored && frame->time_s >= survey->sampler.wanted_s &&
        !try_stored(survey, &picture, error))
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
    throng_sampler_offer(&survey->sampler, &picture, frame->number, frame->time_s);
    if (!was_full && throng_sampler_is_full(&survey->sampler)) {
        /* An empty scene is tried again, ever further on. */
        double window_s = survey->options->settings.survey.window_s;
        survey->sampler.wanted_s = frame->time_s + MAX(frame->time_s - survey->options->start_s - window_s, 0) / 2;
        survey->sampler.wanted_s = MAX(survey->sampler.wanted_s, survey->sampler.end_s);
        if (!study_window(survey, error))
            return false;
        survey->is_done = survey->model->saw_people || survey->sampler.wanted_s + window_s / 4 > survey->end_s;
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
    throng_survey_looks_shrink(&survey->looks, factor);
    model->perspective = throng_perspective_scaled(model->perspective, 1.0 / factor);
    throng_sampler_shrink(&survey->sampler, factor);
    model->shrink = survey->sampler.shrink;
}

static void learn_people(ThrongSurvey *survey, ThrongCamera camera) {
    ThrongModel *model = survey->model;
    ThrongMixture *mixture = throng_mixture_new(&survey->background, survey->options->settings.foreground);
    ThrongSet set = {survey->sampler.samples,
                     survey->looks.looks,
                     survey->sampler.count,
                     &survey->background,
                     mixture,
                     &model->region,
                     model->bodies,
                     camera};
    ThrongCutouts cutouts = throng_cutouts_gather(&set);
    /* The samples and the training data are the two large things in memory, and are never there together. */
    throng_sampler_clear(&survey->sampler);
    model->perceptron = throng_train_detector(&set, &cutouts, survey->options->threads);
    throng_cutouts_clear(&cutouts);
    throng_mixture_free(mixture);
}

ThrongModel *throng_survey_finish(ThrongSurvey *survey, ThrongError *error) {
    ThrongModel *model = survey->model;
    if (!model) {
        throng_misuse(error, "the survey is finished; open another");
        return NULL;
    }
    if (!survey->sampler.count && !model->is_stored) {
        throng_fail(error, "%s: is too short to show motion; give at least a second of footage", model->footage.name);
        return NULL;
    }
    if (!survey->is_done && !throng_sampler_is_full(&survey->sampler) && !study_window(survey, error))
        return NULL;
    double started_s = throng_process_cpu_s();
    double shrink = throng_scale_settle(model, &survey->sampler, &survey->looks, survey->options);
    if (!model->is_stored) {
        /* In an empty scene, a clock that ticks in the picture would pass for a low rate. */
        model->picture_frames = model->saw_people ? throng_cadence_length(&survey->cadence) : 1;
        shrink_model(survey,
                     CLAMP((int)shrink, 1, MAX(MIN(model->region.width, model->region.height) / LEAST_SIDE, 1)));
    }
    ThrongCamera camera =
        throng_camera_scaled(&model->camera, 1.0 / model->shrink, model->region.width, model->region.height);
    model->bodies = throng_bodies_of(&model->perspective, &camera);
    if (model->reference.crowd)
        throng_survey_looks_copy(&survey->looks, &survey->sampler, model->looks);
    if (model->is_sized && throng_survey_looks_any(&survey->looks))
        learn_people(survey, camera);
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
    throng_survey_looks_clear(&survey->looks);
    throng_stored_survey_clear(&survey->stored);
    g_free(survey);
}
