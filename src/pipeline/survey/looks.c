#include "pipeline/survey/looks.h"

#include "counting/fixtures.h"
#include "formats/tracks/mot_file.h"

enum {
    LOOKS_WHEN_EMPTY = 2,
    MOST_LOOKS = 6,
};

/* The summed confidence of boxes that shows that there are people, and that which settles their size and looks. */
static const double SOMEONE = 1.5, AMPLE_PEOPLE = 150;

typedef struct {
    ThrongSurveyLooks *looks;
    ThrongModel *model;
    const ThrongSampler *sampler;
    const ThrongOptions *options;
    const ThrongBackground *background;
    GArray *boxes, *moving; /* of all the looks */
    ThrongError *error;
} Search;

bool throng_survey_open_reference(ThrongModel *model, ThrongError *error) {
    bool unavailable = false;
    ThrongError failure = {0};
    if (throng_reference_open(&model->reference, (ThrongProgress){0}, &unavailable, &failure))
        return true;
    if (unavailable)
        g_ptr_array_insert(model->warnings, 0,
                           g_strdup_printf("The reference network has no weights, so only what motion, --counts, "
                                           "--detections or --model can vouch for is known. %s.",
                                           failure.message));
    else
        *error = failure;
    return unavailable;
}

static ThrongBackdrop backdrop_of(const Search *search, int index) {
    const ThrongSample *sample = &search->sampler->samples[index];
    return (ThrongBackdrop){&sample->picture.y, &sample->mask, &search->background->picture.y};
}

static void fit_sizes_with(Search *search, int index) {
    const ThrongReferenceLook *look = &search->looks->looks[index];
    const ThrongImagePlane *region = &search->model->region;
    ThrongBackdrop backdrop = backdrop_of(search, index);
    g_array_append_vals(search->boxes, look->boxes->data, look->boxes->len);
    for (guint i = 0; i < look->boxes->len; i++)
        if (!throng_box_is_background(backdrop, g_array_index(look->boxes, ThrongDetection, i).box))
            g_array_append_vals(search->moving, &g_array_index(look->boxes, ThrongDetection, i), 1);
    /* Those who move are on the floor and on their feet, which is not sure of the others. */
    bool by_moving = 3 * throng_likely_count(search->moving) > throng_likely_count(search->boxes);
    ThrongSizeFit fit = throng_size_fit(by_moving ? search->moving : search->boxes, region->width, region->height);
    search->looks->fit = fit.agreeing >= SOMEONE ? fit : (ThrongSizeFit){0};
}

static bool look_by_reference(Search *search, int index, const ThrongSizeFit *fit) {
    ThrongReferenceLook *look = &search->looks->looks[index];
    if (!throng_reference_look(&search->model->reference, &search->sampler->samples[index].picture,
                               fit->agreeing > 0 ? &fit->perspective : NULL, &search->model->vacancy,
                               search->options->threads, look, search->error))
        return false;
    throng_look_keep(look, &search->model->region);
    throng_drop_fixtures(look, backdrop_of(search, index), NULL);
    return true;
}

/* The busiest sample of the busiest part of the window that has had no look yet; or -1. */
static int next_sample(const Search *search, const double *covered) {
    int count = search->sampler->count, best = -1;
    bool is_done[MOST_LOOKS] = {false};
    for (int i = 0; i < count; i++)
        is_done[i * MOST_LOOKS / count] |= search->looks->looks[i].boxes != NULL;
    for (int i = 0; i < count; i++)
        best = !is_done[i * MOST_LOOKS / count] && (best < 0 || covered[i] > covered[best]) ? i : best;
    return best;
}

static bool search_in_file(Search *search) {
    const ThrongFootage *footage = &search->model->footage;
    g_autoptr(ThrongMotFile) file = throng_mot_read(search->options->detections, footage->width, footage->height,
                                                    search->options->classes, search->error);
    for (int i = 0; file && i < search->sampler->count; i++) {
        ThrongReferenceLook *look = &search->looks->looks[i];
        int frame = search->sampler->samples[i].frame;
        *look = throng_look_new();
        throng_mot_take(file, MAX(frame - throng_mot_stride(file), 0), frame, look->boxes);
        throng_look_weigh_boxes(look);
        throng_look_transform(look, 1.0 / search->sampler->shrink, (ThrongPoint){0, 0});
        throng_look_keep(look, &search->model->region);
        fit_sizes_with(search, i);
    }
    return file;
}

static bool look_by_model(Search *search, int index, ThrongReferenceLook *look) {
    const ThrongSample *sample = &search->sampler->samples[index];
    const int step = THRONG_INPUT_STEP_PX, width = sample->picture.y.width / 2 * 2,
              height = sample->picture.y.height / 2 * 2;
    ThrongTile whole = {0, 0, width, height, throng_network_fixed_size(search->model->network)};
    if (!whole.input.width)
        whole.input = (ThrongInputSize){(width + step - 1) / step * step, (height + step - 1) / step * step};
    ThrongNetworkFrame frame = {&sample->picture, 1, {0, 0}, &sample->mask};
    *look = throng_look_new();
    if (!throng_convention_detect(&search->model->trial, search->model->network, &frame, &whole, 1, look->boxes,
                                  search->error))
        return false;
    throng_look_weigh_boxes(look);
    throng_look_keep(look, &search->model->region);
    return true;
}

/* Both look. The network's boxes spare the reference its first pass, unless they prove wrong. */
static bool check_model(Search *search, int index) {
    ThrongModel *model = search->model;
    ThrongReferenceLook *look = &search->looks->looks[index];
    g_auto(ThrongReferenceLook) own = {0};
    if (!look_by_model(search, index, &own))
        return false;
    const ThrongSizeFit *known = &search->looks->fit;
    ThrongSizeFit fit =
        known->agreeing > 0 ? *known : throng_size_fit(own.boxes, model->region.width, model->region.height);
    if (!look_by_reference(search, index, &fit))
        return false;
    throng_trust_add(&model->trust, look, own.boxes);
    if (known->agreeing > 0 || !(fit.agreeing > 0) || model->trust.people > SOMEONE)
        return true;
    /* At a wrong size, the reference may have taken a crowd for empty floor. */
    throng_plane_fill(&model->vacancy.known, 0);
    throng_look_clear(look);
    return look_by_reference(search, index, known);
}

/* The reference looks, until the network of --model has earned its place. */
static bool search_by_networks(Search *search, const double *covered) {
    const ThrongModel *model = search->model;
    for (int taken = 1, index = next_sample(search, covered); index >= 0; taken++) {
        bool by_reference = model->reference.crowd && !throng_trust_is_earned(model->trust);
        if (!(!by_reference    ? look_by_model(search, index, &search->looks->looks[index])
              : model->network ? check_model(search, index)
                               : look_by_reference(search, index, &search->looks->fit)))
            return false;
        fit_sizes_with(search, index);
        bool is_settled = search->looks->fit.agreeing >= AMPLE_PEOPLE || throng_likely_count(search->boxes) < 1;
        index = by_reference && taken >= LOOKS_WHEN_EMPTY && is_settled ? -1 : next_sample(search, covered);
    }
    return true;
}

bool throng_survey_look(ThrongSurveyLooks *looks, ThrongModel *model, const ThrongSampler *sampler,
                        const ThrongBackground *background, const double *covered, const ThrongOptions *options,
                        ThrongError *error) {
    if (!looks->has_begun && !throng_survey_open_reference(model, error))
        return false;
    throng_survey_looks_clear(looks);
    *looks = (ThrongSurveyLooks){.has_begun = true};
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    g_autoptr(GArray) moving = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    Search search = {looks, model, sampler, options, background, boxes, moving, error};
    bool is_sound = model->reference.crowd || model->network ? search_by_networks(&search, covered)
                                                             : !options->detections || search_in_file(&search);
    model->saw_people = looks->fit.agreeing > 0;
    return is_sound;
}

bool throng_survey_looks_any(const ThrongSurveyLooks *looks) {
    for (int i = 0; i < THRONG_MOST_SAMPLES; i++)
        if (looks->looks[i].boxes)
            return true;
    return false;
}

void throng_survey_looks_copy(const ThrongSurveyLooks *looks, const ThrongSampler *sampler, GArray *copies) {
    for (int i = 0; i < sampler->count; i++) {
        if (looks->looks[i].cost > 0) {
            ThrongSurveyedLook copy = {sampler->samples[i].time_s, sampler->digests[i],
                                       throng_look_copy(&looks->looks[i])};
            copy.look.cost = 0;
            g_array_append_val(copies, copy);
        }
    }
}

void throng_survey_looks_shrink(ThrongSurveyLooks *looks, int factor) {
    for (int i = 0; i < THRONG_MOST_SAMPLES; i++)
        if (looks->looks[i].boxes)
            throng_look_transform(&looks->looks[i], 1.0 / factor, (ThrongPoint){0, 0});
}

void throng_survey_looks_clear(ThrongSurveyLooks *looks) {
    for (int i = 0; i < THRONG_MOST_SAMPLES; i++)
        throng_look_clear(&looks->looks[i]);
}
