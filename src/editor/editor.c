/* The scene editor's server. The page holds the draft; web/scene/protocol.ts describes what passes between them. */
#include "editor/head_finder.h"
#include "editor/learner.h"
#include "editor/plan_view.h"
#include "editor/preview.h"
#include "editor/store.h"
#include "editor/viewer.h"
#include "pipeline/options.h"
#include "server/server.h"

/* web/scene, bundled at build time. */
extern const char throng_scene_js[], throng_scene_css[];

enum {
    BAD_REQUEST = 400,
    CONFLICT = 409,
    FAILED = 500
};

typedef struct {
    ThrongSceneRequest request;
    ThrongViewer *viewer;
    ThrongCalibration given; /* borrows its paths */
    json_t *plan;
    ThrongLearner *learner;
    ThrongHeadFinder *head_finder;
    int saves;
} Editor;

/* Fails if the scene's pixels are of another shape of picture. */
static json_t *read_scene(const Editor *editor, ThrongError *error) {
    g_autoptr(json_t) scene = throng_store_read(editor->request.scene, error);
    ThrongCalibration marked = editor->given;
    return scene &&
                   throng_image_size_from_json(throng_node_root(scene, marked.scene_path, error), &marked.width,
                                               &marked.height) &&
                   throng_calibration_fits(&marked, editor->given.width, editor->given.height, error)
               ? g_steal_pointer(&scene)
               : NULL;
}

static void reply(ThrongRequest *request, json_t *answer, const ThrongError *error) {
    if (answer)
        throng_reply_json(request, answer);
    else
        throng_reply_error(request, FAILED, "%s", error->message);
}

static void tell_setting(ThrongRequest *request, void *user) {
    const Editor *editor = user;
    ThrongVideoInfo info = throng_viewer_info(editor->viewer);
    g_autofree char *video = g_path_get_basename(editor->request.video);
    throng_reply_json(request, json_pack("{so so s[ii] sf so sb sO?}", "video", throng_json_text(video), "path",
                                         throng_json_text(editor->request.scene), "size", info.width, info.height,
                                         "fps", info.fps, "frames", throng_json_number(info.duration_s * info.fps, 0),
                                         "has_camera_file", editor->given.camera_path != NULL, "plan", editor->plan));
}

static void tell_scene(ThrongRequest *request, void *user) {
    ThrongError error;
    json_t *scene = read_scene(user, &error);
    reply(request, scene ? json_pack("{so ss}", "scene", scene, "revision", throng_store_revision(scene).digits) : NULL,
          &error);
}

static void show_frame(ThrongRequest *request, void *user) {
    guint64 frame = 0;
    ThrongError error;
    if (g_ascii_string_to_unsigned(throng_request_rest(request), 10, 1, G_MAXINT, &frame, NULL))
        reply(request, throng_viewer_show(((Editor *)user)->viewer, (int)frame, &error), &error);
    else
        throng_reply_error(request, BAD_REQUEST, "frames are numbered from 1");
}

/* NULL once it has been refused. */
static json_t *draft_of(ThrongRequest *request, const Editor *editor) {
    json_t *body = throng_request_json(request), *draft = json_object_get(body, "scene");
    ThrongError error;
    if (!body || throng_store_accepts(draft, editor->request.scene, &error))
        return draft;
    throng_reply_error(request, BAD_REQUEST, "%s", error.message);
    return NULL;
}

static void appraise(ThrongRequest *request, void *user) {
    const Editor *editor = user;
    json_t *draft = draft_of(request, editor);
    ThrongPoint figure_px = {NAN, NAN};
    if (!draft)
        return;
    json_unpack(throng_request_json(request), "{s[FF]}", "figure_px", &figure_px.x, &figure_px.y);
    throng_reply_json(request, throng_appraise(draft, &editor->given, figure_px));
}

static void find_heads(ThrongRequest *request, void *user) {
    const Editor *editor = user;
    const json_t *draft = draft_of(request, editor);
    if (!draft)
        return;
    json_int_t frame = json_integer_value(json_object_get(throng_request_json(request), "frame"));
    ThrongError error;
    bool has_arrived = false;
    const ThrongPicture *picture =
        throng_viewer_picture(editor->viewer, (int)CLAMP(frame, 1, G_MAXINT), &has_arrived, &error);
    reply(request, picture ? throng_head_finder_ask(editor->head_finder, has_arrived ? picture : NULL, draft) : NULL,
          &error);
}

/* A file that is gone has nothing to lose. */
static bool is_as_known(const char *path, const json_t *stored, const char *revision) {
    return stored &&
           (!g_file_test(path, G_FILE_TEST_EXISTS) || !g_strcmp0(throng_store_revision(stored).digits, revision));
}

static void save(ThrongRequest *request, void *user) {
    Editor *editor = user;
    const char *path = editor->request.scene;
    json_t *draft = draft_of(request, editor);
    if (!draft)
        return;
    ThrongError error;
    g_autoptr(json_t) stored = throng_store_read(path, &error);
    if (!is_as_known(path, stored, json_string_value(json_object_get(throng_request_json(request), "revision")))) {
        throng_reply_error(request, CONFLICT, "%s has changed on disk since this page read it, and was left as it is.",
                           path);
        return;
    }
    g_autoptr(json_t) merged = throng_store_merge(stored, draft);
    g_autoptr(json_t) written = throng_store_write(path, merged, &error) ? throng_store_read(path, &error) : NULL;
    if (written) {
        editor->saves++;
        throng_learner_review(editor->learner);
    }
    reply(request, written ? json_pack("{ss}", "revision", throng_store_revision(written).digits) : NULL, &error);
}

static void tell_learning(ThrongRequest *request, void *user) {
    throng_reply_json(request, throng_learner_state(((Editor *)user)->learner));
}

static bool open_inputs(Editor *editor, const ThrongOptions *options, ThrongError *error) {
    ThrongSceneRequest request = editor->request;
    if (!request.plan && (request.layers || options->unit || options->align))
        return throng_misuse(error, "--layers, --unit and --align are for a floor plan; add --plan, or leave them out");
    editor->viewer = throng_viewer_open(request.video, (ThrongReaderSettings){.fps = options->fps}, error);
    if (!editor->viewer)
        return false;
    ThrongVideoInfo info = throng_viewer_info(editor->viewer);
    editor->given = (ThrongCalibration){.scene_path = (char *)request.scene,
                                        .camera_path = options->camera,
                                        .width = info.width,
                                        .height = info.height,
                                        .settings = options->settings.camera};
    g_autoptr(json_t) scene = read_scene(editor, error);
    if (!scene || (options->camera && !throng_camera_read(options->camera, &editor->given.file, error)))
        return false;
    ThrongPlanChoices choices = {request.layers, options->unit, options->align};
    editor->plan = request.plan ? throng_plan_view(request.plan, choices, error) : NULL;
    return (editor->plan || !request.plan) && throng_store_is_writable(request.scene, error);
}

bool throng_scene_edit(ThrongSceneRequest request, const ThrongOptions *options, const ThrongServeSettings *serving,
                       ThrongSceneOutcome *outcome, ThrongError *error) {
    Editor editor = {.request = request};
    g_autoptr(ThrongServer) server = throng_server_new(serving, error);
    bool is_open = server && open_inputs(&editor, options, error);
    if (is_open) {
        editor.learner = throng_learner_new(request, options);
        editor.head_finder = throng_head_finder_new(options);
        throng_server_page(server, "/", "Throng scene editor", throng_scene_js, throng_scene_css);
        throng_server_route(server, "GET", "/setting", tell_setting, &editor);
        throng_server_route(server, "GET", "/frames/*", show_frame, &editor);
        throng_server_route(server, "GET", "/scene", tell_scene, &editor);
        throng_server_route(server, "POST", "/scene", save, &editor);
        throng_server_route(server, "POST", "/appraisal", appraise, &editor);
        throng_server_route(server, "GET", "/learning", tell_learning, &editor);
        throng_server_route(server, "POST", "/heads", find_heads, &editor);
        throng_server_run(server);
        throng_head_finder_free(editor.head_finder);
        *outcome = (ThrongSceneOutcome){editor.saves, throng_learner_close(editor.learner)};
    }
    g_clear_pointer(&editor.viewer, throng_viewer_close);
    json_decref(editor.plan);
    return is_open;
}
