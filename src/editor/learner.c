#include "editor/learner.h"

#include "editor/counted_frames.h"

enum {
    LOOK_MS = 100,
    PARTS = 1000
};

struct ThrongLearner {
    ThrongSceneRequest request;
    const ThrongOptions *options;
    GSource *timer;
    ThrongDigest basis; /* of the stored scene */
    GHashTable *sought; /* the pictures that were looked for in this video on that basis */
    json_t *learnt;     /* the pictures that the stored scene has learnt */
    char *fault;

    /* While `thread` runs, it has `lessons` and `error` to itself. */
    GThread *thread;
    ThrongLessons *lessons;
    ThrongError error;
    int parts_done, is_unwanted, is_over; /* atomic */
};

static bool note_progress(G_GNUC_UNUSED const char *activity, double done, void *user) {
    ThrongLearner *learner = user;
    g_atomic_int_set(&learner->parts_done, isnan(done) ? -1 : (int)(done * PARTS));
    return !g_atomic_int_get(&learner->is_unwanted);
}

static void *study(void *user) {
    ThrongLearner *learner = user;
    bool has_studied =
        throng_lessons_study(learner->lessons, learner->request, learner->options,
                             (ThrongProgress){.report = note_progress, .user = learner}, &learner->error);
    g_atomic_int_set(&learner->is_over, true);
    return has_studied ? learner : NULL;
}

static const char *picture_of(const ThrongLessons *lessons, guint index) {
    return g_array_index(throng_scene_counted(lessons->scene), ThrongCountedPicture, index).picture.digits;
}

/* Returns whether any was not sought before. */
static bool mark_as_sought(ThrongLearner *learner, const ThrongLessons *lessons) {
    bool is_any_new = false;
    for (guint i = 0; i < lessons->shown->len; i++)
        if (!throng_lessons_has(lessons, i))
            is_any_new |= g_hash_table_add(learner->sought, g_strdup(picture_of(lessons, i)));
    return is_any_new;
}

void throng_learner_review(ThrongLearner *learner) {
    g_autoptr(ThrongLessons) lessons = throng_lessons_open(learner->request.scene, learner->options, &(ThrongError){0});
    json_array_clear(learner->learnt);
    for (guint i = 0; lessons && i < lessons->shown->len; i++)
        if (throng_lessons_has(lessons, i))
            json_array_append_new(learner->learnt, throng_json_text(picture_of(lessons, i)));
    bool is_same_basis = lessons && g_str_equal(lessons->basis.digits, learner->basis.digits);
    if (!is_same_basis) {
        g_atomic_int_set(&learner->is_unwanted, true);
        g_hash_table_remove_all(learner->sought);
        learner->basis = lessons ? lessons->basis : (ThrongDigest){""};
    }
    if (learner->thread || !lessons || !mark_as_sought(learner, lessons))
        return;
    g_clear_pointer(&learner->fault, g_free);
    learner->parts_done = learner->is_unwanted = learner->is_over = 0;
    learner->lessons = g_steal_pointer(&lessons);
    learner->thread = g_thread_new("learner", study, learner);
}

static void conclude(ThrongLearner *learner) {
    bool has_studied = g_thread_join(g_steal_pointer(&learner->thread));
    g_autoptr(ThrongLessons) lessons = g_steal_pointer(&learner->lessons);
    if (!learner->is_unwanted &&
        (!has_studied || throng_lessons_keep(lessons, learner->request.scene, &learner->error) < 0)) {
        learner->fault = g_strdup(learner->error.message);
        g_hash_table_remove_all(learner->sought); /* the next save may have put it right */
    }
}

static gboolean look(void *user) {
    ThrongLearner *learner = user;
    if (learner->thread && g_atomic_int_get(&learner->is_over)) {
        conclude(learner);
        if (!learner->fault)
            throng_learner_review(learner);
    }
    return G_SOURCE_CONTINUE;
}

ThrongLearner *throng_learner_new(ThrongSceneRequest request, const ThrongOptions *options) {
    ThrongLearner *learner = g_new(ThrongLearner, 1);
    *learner = (ThrongLearner){.request = request,
                               .options = options,
                               .timer = g_timeout_source_new(LOOK_MS),
                               .sought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                               .learnt = json_array()};
    g_source_set_callback(learner->timer, look, learner, NULL);
    g_source_attach(learner->timer, g_main_context_get_thread_default());
    throng_learner_review(learner);
    return learner;
}

json_t *throng_learner_state(const ThrongLearner *learner) {
    int parts = g_atomic_int_get(&learner->parts_done);
    return json_pack("{sb so sO so}", "is_busy", learner->thread != NULL, "done",
                     throng_json_number(parts < 0 ? NAN : (double)parts / PARTS, 3), "learnt", learner->learnt, "fault",
                     throng_json_text(learner->fault));
}

bool throng_learner_close(ThrongLearner *learner) {
    bool was_busy = learner->thread;
    g_atomic_int_set(&learner->is_unwanted, true);
    if (was_busy)
        conclude(learner);
    g_source_destroy(learner->timer);
    g_source_unref(learner->timer);
    g_hash_table_unref(learner->sought);
    json_decref(learner->learnt);
    g_free(learner->fault);
    g_free(learner);
    return was_busy;
}
