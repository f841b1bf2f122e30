#include "pipeline/survey/stored.h"

#include "core/limits.h"
#include "foreground/masks.h"
#include "formats/run/npz.h"

#define SURVEY_FILE "survey.npz"

/* The items of the array "facts". */
enum {
    VERSION,
    WIDTH,
    HEIGHT,
    SHRINK,
    PICTURE_FRAMES,
    COVERED,
    AT_ORIGIN,
    PER_X,
    PER_Y,
    LEAST,
    ASPECT,
    UNCERTAINTY,
    CONVERGENCE,
    CONVERGENCE_SD,
    ROLL,
    ROLL_SD,
    FACTS
};

enum {
    SURVEY_VERSION = 2,
    PLANES = 7
};

/* The share of the picture that may differ from the stored background, beyond what people covered then. */
static const double MOST_CHANGE = 0.12;
/* The least correlation between the edges of the frame's floor and those of the stored background. */
static const double LEAST_LIKENESS = 0.5;

static const ThrongArray FACT_ARRAY = {"facts", "'<f8'", sizeof(double), 1, {FACTS}};
static const char *const PLANE_NAMES[PLANES] = {"y", "cb", "cr", "spread", "seen", "vacant_colours", "vacant"};

static ThrongImagePlane plane_of(const ThrongBackground *background, const ThrongVacancy *vacancy, int index) {
    const ThrongImagePlane planes[PLANES] = {background->picture.y, background->picture.cb, background->picture.cr,
                                             background->spread,    background->seen,       vacancy->colours,
                                             vacancy->known};
    return planes[index];
}

static ThrongArray plane_array(ThrongImagePlane plane, int index) {
    return (ThrongArray){PLANE_NAMES[index], "'|u1'", 1, 2, {plane.height, plane.width}};
}

static ThrongArray layer_array(int layer, size_t count) {
    static const char *const names[THRONG_LAYERS] = {"layer_1", "layer_2", "layer_3"};
    return (ThrongArray){names[layer], "'<f4'", sizeof(float), 1, {(int64_t)count}};
}

bool throng_stored_survey_write(const ThrongModel *model, const ThrongOutput *output, ThrongError *error) {
    if (!model->saw_people || throng_is_split(model->panes))
        return true;
    FILE *file = throng_output_open(output, SURVEY_FILE, error);
    if (!file)
        return false;
    const ThrongPerspective *size = &model->perspective;
    ThrongVerticals verticals = model->verticals;
    const double facts[FACTS] = {SURVEY_VERSION,        model->footage.width,
                                 model->footage.height, model->shrink,
                                 model->picture_frames, model->covered,
                                 size->at_origin,       size->per_x,
                                 size->per_y,           size->least,
                                 size->aspect,          model->size_uncertainty,
                                 verticals.convergence, verticals.convergence_sd,
                                 verticals.roll,        verticals.roll_sd};
    ThrongNpz *npz = throng_npz_create(file);
    throng_npz_begin(npz, &FACT_ARRAY);
    throng_npz_put(npz, facts, sizeof facts);
    for (int i = 0; i < PLANES; i++) {
        ThrongImagePlane plane = plane_of(&model->background, &model->vacancy, i);
        ThrongArray array = plane_array(plane, i);
        throng_npz_begin(npz, &array);
        for (int y = 0; y < plane.height; y++)
            throng_npz_put(npz, throng_row(&plane, y), plane.width);
    }
    for (int layer = 0; layer < THRONG_LAYERS; layer++) {
        size_t count = 0;
        const float *weights = throng_perceptron_weights(model->perceptron, layer, &count);
        ThrongArray array = layer_array(layer, count);
        throng_npz_begin(npz, &array);
        throng_npz_put(npz, weights, count * sizeof *weights);
    }
    bool is_whole = throng_npz_finish(npz);
    return throng_output_close(output, SURVEY_FILE, file, error) &&
           (is_whole || throng_fail(error, "%s: " SURVEY_FILE " cannot be written", throng_output_name(output)));
}

static bool find_exactly(ThrongNpz *npz, ThrongArray expected) {
    ThrongArray found = expected;
    return throng_npz_find(npz, &found) && !memcmp(found.shape, expected.shape, found.dimensions * sizeof *found.shape);
}

static bool are_possible(const double *facts) {
    double shorter = MIN(facts[WIDTH], facts[HEIGHT]), longer = MAX(facts[WIDTH], facts[HEIGHT]);
    for (int i = 0; i < FACTS; i++)
        if (!(fabs(facts[i]) <= 100.0 * THRONG_MOST_SIDE_PX))
            return false;
    return facts[SHRINK] >= 1 && shorter >= 16 * facts[SHRINK] && longer <= THRONG_MOST_SIDE_PX &&
           facts[PICTURE_FRAMES] >= 1 && facts[LEAST] >= 1 && facts[LEAST] < longer && facts[ASPECT] > 0 &&
           MAX(fabs(facts[PER_X]), fabs(facts[PER_Y])) < 1.9 && facts[UNCERTAINTY] > 0 && facts[CONVERGENCE_SD] > 0;
}

static bool read_arrays(ThrongNpz *npz, ThrongStoredSurvey *stored) {
    double facts[FACTS];
    if (!find_exactly(npz, FACT_ARRAY) || !throng_npz_get(npz, facts, sizeof facts))
        return false;
    if (facts[VERSION] != SURVEY_VERSION)
        return true;
    if (!are_possible(facts))
        return false;
    int width = (int)facts[WIDTH], height = (int)facts[HEIGHT], shrink = (int)facts[SHRINK];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    *stored = (ThrongStoredSurvey){
        width,
        height,
        shrink,
        facts[PICTURE_FRAMES],
        facts[COVERED],
        {.perspective = {facts[AT_ORIGIN], facts[PER_X], facts[PER_Y], facts[LEAST], facts[ASPECT]},
         .uncertainty = facts[UNCERTAINTY],
         .usual_foot = {0.5 * width / shrink, 0.7 * height / shrink}},
        {facts[CONVERGENCE], facts[CONVERGENCE_SD], facts[ROLL], facts[ROLL_SD]},
        throng_background_new(width / shrink, height / shrink),
        throng_vacancy_new(width, height),
        throng_perceptron_new(random)};
    bool is_whole = true;
    for (int i = 0; i < PLANES; i++) {
        ThrongImagePlane plane = plane_of(&stored->background, &stored->vacancy, i);
        is_whole = is_whole && find_exactly(npz, plane_array(plane, i));
        for (int y = 0; y < plane.height; y++)
            is_whole = is_whole && throng_npz_get(npz, throng_row(&plane, y), plane.width);
    }
    for (int layer = 0; layer < THRONG_LAYERS; layer++) {
        size_t count = 0;
        float *weights = throng_perceptron_weights(stored->perceptron, layer, &count);
        is_whole = is_whole && find_exactly(npz, layer_array(layer, count)) &&
                   throng_npz_get(npz, weights, count * sizeof *weights);
    }
    return is_whole;
}

bool throng_stored_survey_read(const char *folder, ThrongStoredSurvey *stored, ThrongError *error) {
    g_autofree char *marker = g_build_filename(folder, THRONG_RUN_FILE, NULL);
    g_autofree char *path = g_build_filename(folder, SURVEY_FILE, NULL);
    *stored = (ThrongStoredSurvey){0};
    if (!g_file_test(marker, G_FILE_TEST_IS_REGULAR))
        return throng_fail(error, "%s: is no run folder; give --survey a folder that `throng analyze` wrote", folder);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    ThrongNpz *npz = throng_npz_open(path);
    bool is_whole = read_arrays(npz, stored);
    return (throng_npz_finish(npz) && is_whole) || throng_fail(error, "%s: is damaged; leave out --survey", path);
}

/* A plain floor passes for background from any angle, so the pattern of its edges must be the same too. Edges are taken
 * across several pixels, which a shake does not undo. */
static double likeness(const ThrongImagePlane *stored, const ThrongSample *sample) {
    enum {
        REACH = 4
    };
    double shared = 0, of_stored = 0, of_frame = 0;
    for (int y = 0; y + REACH < stored->height; y++) {
        for (int x = 0; x + REACH < stored->width; x++) {
            for (int is_down = 0; is_down < 2; is_down++) {
                int x2 = x + REACH * !is_down, y2 = y + REACH * is_down;
                if (throng_row(&sample->mask, y)[x] || throng_row(&sample->mask, y2)[x2])
                    continue;
                double then = throng_row(stored, y2)[x2] - throng_row(stored, y)[x];
                double now = throng_row(&sample->picture.y, y2)[x2] - throng_row(&sample->picture.y, y)[x];
                shared += then * now;
                of_stored += then * then;
                of_frame += now * now;
            }
        }
    }
    return shared / sqrt(of_stored * of_frame);
}

bool throng_stored_survey_fits(const ThrongStoredSurvey *stored, const ThrongPicture *frame,
                               ThrongForegroundSettings settings) {
    if (!stored->perceptron || frame->y.width != stored->width || frame->y.height != stored->height)
        return false;
    const ThrongImagePlane *luma = &stored->background.picture.y;
    ThrongSample sample = {.picture = throng_picture_new(luma->width, luma->height)};
    throng_picture_shrink(&sample.picture, frame, stored->shrink);
    ThrongMixture *mixture = throng_mixture_new(&stored->background, settings);
    throng_sample_classify(&sample, &stored->background, mixture);
    bool fits =
        throng_mask_share(&sample.mask) < stored->covered + MOST_CHANGE && likeness(luma, &sample) > LEAST_LIKENESS;
    throng_mixture_free(mixture);
    throng_picture_clear(&sample.picture);
    throng_plane_clear(&sample.mask);
    return fits;
}

void throng_stored_survey_clear(ThrongStoredSurvey *stored) {
    throng_background_clear(&stored->background);
    throng_vacancy_clear(&stored->vacancy);
    throng_perceptron_free(g_steal_pointer(&stored->perceptron));
}
