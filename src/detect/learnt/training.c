#include "detect/learnt/training.h"

#include "core/kernel.h"
#include "core/neighbours.h"
#include "core/threads.h"
#include "detect/learnt/lattice.h"
#include "detect/learnt/outputs.h"
#include "detect/learnt/synthetic_samples.h"

enum {
    ACTORS = 12000, /* in all the synthetic frames */
    STEPS = 2000,
    LEAST_SYNTHETIC_FRAMES = 12,
    MOST_SYNTHETIC_FRAMES = 400,
};

static const float PEAK_RATE = 0.004F, CROWD_WEIGHT = 2;
/* In heights. */
static const double ROW_STEP = 0.17;
/* Of the places that are far from everyone, only this share is learnt from. */
static const float FAR_SHARE = 0.3F;
/* In units of THRONG_NEAR: up to here a place learns the way to the person. */
static const double GUIDED = 1.6;
/* No one could find a person of whom less than this shows; they are still counted. */
static const float LEAST_VISIBLE = 0.2F;

typedef struct {
    int8_t features[THRONG_FEATURES];
    float targets[THRONG_VERDICTS], weights[THRONG_VERDICTS];
} Lesson;

typedef struct {
    const ThrongSet *set;
    const ThrongCutouts *cutouts;
    GArray *lessons[MOST_SYNTHETIC_FRAMES];
} Trainer;

/* Returns whether anyone is near. */
static bool set_targets(Lesson *lesson, ThrongPlace place, const GArray *actors, const GArray *around) {
    const ThrongActor *nearest = NULL;
    ThrongPoint way = {0, 0};
    double least = INFINITY, crowd = 0;
    for (guint i = 0; i < around->len; i++) {
        const ThrongActor *actor = &g_array_index(actors, ThrongActor, g_array_index(around, int, i));
        ThrongPoint foot = throng_box_foot(actor->box),
                    off = {(foot.x - place.x) / place.span, (foot.y - place.y) / place.height};
        crowd += exp(-(throng_square(off.x / THRONG_BELL.x) + throng_square(off.y / THRONG_BELL.y)) / 2);
        off = (ThrongPoint){off.x / THRONG_NEAR.x, off.y / THRONG_NEAR.y};
        if (actor->visible >= LEAST_VISIBLE && throng_length(off) < least) {
            least = throng_length(off);
            nearest = actor;
            way = off;
        }
    }
    bool is_near = least < GUIDED;
    lesson->targets[THRONG_PRESENCE] = throng_unit((float)(0.5 + 1.5 * (1 - least)));
    lesson->weights[THRONG_PRESENCE] = 1;
    lesson->targets[THRONG_CROWD] = (float)crowd;
    lesson->weights[THRONG_CROWD] = CROWD_WEIGHT * (is_near ? 1 : 1 / FAR_SHARE);
    if (nearest && is_near) {
        lesson->targets[THRONG_ACROSS] = (float)way.x;
        lesson->targets[THRONG_DOWN] = (float)way.y;
        lesson->targets[THRONG_TALLER] = 10 * (nearest->box.height / place.height - 1);
        lesson->targets[THRONG_WIDTH] = 10 * (nearest->box.width / place.span - (float)THRONG_USUAL_WIDTH);
        for (int k = THRONG_ACROSS; k <= THRONG_WIDTH; k++)
            lesson->weights[k] = (k <= THRONG_DOWN ? 1.5F : 0.4F) * throng_unit((float)(GUIDED - least) * 1.5F);
    }
    return is_near;
}

THRONG_KERNEL static void store_features(Lesson *restrict lesson, const int16_t *restrict features) {
    for (int k = 0; k < THRONG_FEATURES; k++)
        lesson->features[k] = (int8_t)features[k];
}

static ThrongNeighbours *index_actors(const GArray *actors) {
    g_autofree ThrongPoint *feet = g_new(ThrongPoint, actors->len + 1);
    double heights = 1;
    for (guint i = 0; i < actors->len; i++) {
        feet[i] = throng_box_foot(g_array_index(actors, ThrongActor, i).box);
        heights += g_array_index(actors, ThrongActor, i).box.height;
    }
    return throng_neighbours_new(feet, (int)actors->len, heights / (actors->len + 1) * 0.7);
}

static void prepare_lessons(void *shared, int number) {
    Trainer *trainer = shared;
    const ThrongSet *set = trainer->set;
    ThrongSyntheticFrame synthetic = throng_synthetic_frame_make(set, trainer->cutouts, number);
    ThrongCues *cues = throng_cues_new(set->region->width, set->region->height, &set->bodies);
    throng_cues_load(cues, &synthetic.picture, &synthetic.evidence);
    g_auto(ThrongLatticeRow) row = throng_lattice_row_new(cues, &set->bodies, set->region->width, set->region->height);
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) around = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(ThrongNeighbours) actors = index_actors(synthetic.actors);
    g_autoptr(GRand) random = g_rand_new_with_seed(number);
    trainer->lessons[number] = g_array_new(FALSE, FALSE, sizeof(Lesson));
    double y = throng_lattice_below(&row, throng_lattice_top(&row), ROW_STEP * g_rand_double(random));
    for (; !isnan(y); y = throng_lattice_below(&row, y, ROW_STEP)) {
        throng_lattice_row_lay(&row, y, 2 * g_rand_double(random));
        throng_lattice_row_suggest(&row, indices);
        for (guint i = 0; i < indices->len; i++) {
            ThrongPlace place = throng_lattice_row_place(&row, g_array_index(indices, int, i));
            Lesson lesson = {0};
            throng_neighbours_within(actors, (ThrongPoint){place.x, place.y}, 3 * THRONG_BELL.y * place.span, around);
            if (set_targets(&lesson, place, synthetic.actors, around) || g_rand_double(random) < FAR_SHARE) {
                store_features(&lesson, throng_lattice_row_features(&row, g_array_index(indices, int, i)));
                g_array_append_val(trainer->lessons[number], lesson);
            }
        }
    }
    throng_cues_free(cues);
    throng_synthetic_frame_clear(&synthetic);
}

/* A mirrored person is a person too. */
THRONG_KERNEL static void load_features(float *restrict features, const Lesson *lesson, bool mirrored) {
    enum {
        RISING = 4,
        FALLING = 5
    };
    for (ptrdiff_t column = 0; column < THRONG_CUE_COLUMNS; column++) {
        const int8_t *restrict stored =
            &lesson->features[(mirrored ? THRONG_CUE_COLUMNS - 1 - column : column) * THRONG_COLUMN_FEATURES];
        for (int k = 0; k < THRONG_COLUMN_FEATURES; k++)
            features[column * THRONG_COLUMN_FEATURES + k] = (float)stored[k] * (1.0F / THRONG_FEATURE_UNIT);
    }
    for (float *cell = features; mirrored && cell < features + THRONG_FEATURES; cell += THRONG_CUES) {
        float rising = cell[RISING];
        cell[RISING] = cell[FALLING];
        cell[FALLING] = rising;
    }
}

static void grade(float *outputs, const Lesson *lesson, bool mirrored) {
    outputs[THRONG_PRESENCE] = throng_presence(outputs);
    outputs[THRONG_CROWD] = throng_crowd(outputs);
    for (int k = 0; k < THRONG_VERDICTS; k++) {
        float error = outputs[k] - (mirrored && k == THRONG_ACROSS ? -1.0F : 1.0F) * lesson->targets[k];
        /* Where two people could be meant, the way to one of them is better than the way between. */
        outputs[k] =
            lesson->weights[k] * (k == THRONG_PRESENCE || k == THRONG_CROWD ? error : CLAMP(error, -0.4F, 0.4F));
    }
    memset(outputs + THRONG_VERDICTS, 0, (THRONG_OUTPUTS - THRONG_VERDICTS) * sizeof *outputs);
}

static ThrongPerceptron *teach(const GPtrArray *lessons) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongPerceptron *perceptron = throng_perceptron_new(random);
    g_autofree ThrongBatch *batch = g_new0(ThrongBatch, 1);
    for (int step = 0; step < STEPS && lessons->len; step++) {
        const Lesson *taken[THRONG_BATCH];
        for (int i = 0; i < THRONG_BATCH; i++) {
            taken[i] = lessons->pdata[g_rand_int_range(random, 0, (int)lessons->len)];
            for (size_t line = 0; line < sizeof(Lesson); line += 64)
                __builtin_prefetch((const char *)taken[i] + line);
        }
        for (int i = 0; i < THRONG_BATCH; i++)
            load_features(batch->features[i], taken[i], i % 2);
        throng_perceptron_run(perceptron, batch);
        for (int i = 0; i < THRONG_BATCH; i++)
            grade(batch->values.outputs[i], taken[i], i % 2);
        double done = (step + 0.5) / STEPS;
        throng_perceptron_learn(perceptron, batch, (float)(PEAK_RATE * MIN(20 * done, 1 - done)));
    }
    return perceptron;
}

ThrongPerceptron *throng_train_detector(const ThrongSet *set, const ThrongCutouts *cutouts, int threads) {
    Trainer trainer = {.set = set, .cutouts = cutouts};
    int count =
        (int)CLAMP(ACTORS / throng_synthetic_frame_size(set, cutouts), LEAST_SYNTHETIC_FRAMES, MOST_SYNTHETIC_FRAMES);
    throng_for_each(threads, count, prepare_lessons, &trainer);
    g_autoptr(GPtrArray) lessons = g_ptr_array_new();
    for (int number = 0; number < count; number++)
        for (guint i = 0; i < trainer.lessons[number]->len; i++)
            g_ptr_array_add(lessons, &g_array_index(trainer.lessons[number], Lesson, i));
    ThrongPerceptron *perceptron = teach(lessons);
    for (int number = 0; number < count; number++)
        g_array_unref(trainer.lessons[number]);
    return perceptron;
}
