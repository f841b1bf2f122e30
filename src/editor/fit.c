#include "editor/fit.h"

#include "core/statistics.h"
#include "editor/outlines.h"
#include "formats/scene/scene_marks.h"
#include "scene/ground.h"

enum {
    FEWEST_MARKS = 4,
    PLENTY_OF_MARKS = 12,
    PROBES = 5 /* along each side of the picture */
};

/* A careful click is this far off, as a share of the picture's longer side. */
static const double SLIP = 1.0 / 800;

/* The lengths on the ground of a pixel across and of one down. */
static ThrongPoint pixel_size(const ThrongCamera *camera, ThrongPoint px) {
    ThrongPoint at, right, below;
    if (!throng_camera_locate(camera, px, 0, &at) ||
        !throng_camera_locate(camera, (ThrongPoint){px.x + 1, px.y}, 0, &right) ||
        !throng_camera_locate(camera, (ThrongPoint){px.x, px.y + 1}, 0, &below))
        return (ThrongPoint){NAN, NAN};
    return (ThrongPoint){throng_distance(at, right), throng_distance(at, below)};
}

static ThrongPoint probe_px(const ThrongCamera *camera, int probe) {
    int column = probe % PROBES, row = probe / PROBES;
    return (ThrongPoint){camera->width * (column + 0.5) / PROBES, camera->height * (row + 0.5) / PROBES};
}

/* By what share lengths are typically wrong, if each click has slipped. Points that lie close together fit perfectly
 * and still say little of the rest of the floor. */
static double slip_share(const ThrongCamera *camera, ThrongMark *marks, int count) {
    double squares[PROBES * PROBES] = {0};
    for (int i = 0; i < 2 * count; i++) {
        ThrongCamera slipped = *camera;
        double *moved = i % 2 ? &marks[i / 2].px.y : &marks[i / 2].px.x, kept = *moved;
        *moved += SLIP * MAX(camera->width, camera->height);
        throng_camera_fit(&slipped, marks, count, &(ThrongError){0});
        *moved = kept;
        for (int probe = 0; probe < PROBES * PROBES; probe++) {
            ThrongPoint px = probe_px(camera, probe), before = pixel_size(camera, px), after = pixel_size(&slipped, px);
            squares[probe] += (throng_square(after.x / before.x - 1) + throng_square(after.y / before.y - 1)) / 2;
        }
    }
    g_autoptr(GArray) shares = throng_values_new();
    for (int probe = 0; probe < PROBES * PROBES; probe++)
        if (!isnan(squares[probe]))
            throng_values_add(shares, sqrt(squares[probe]));
    return shares->len ? throng_values_median(shares) : NAN;
}

static json_t *describe_marks(const GArray *marks, const ThrongCamera *camera) {
    json_t *list = json_array();
    for (guint i = 0; i < marks->len; i++) {
        ThrongMark mark = g_array_index(marks, ThrongMark, i);
        ThrongPoint seen = {NAN, NAN};
        if (camera->source)
            throng_camera_locate(camera, mark.px, 0, &seen);
        json_array_append_new(list, json_pack("{so so}", "m", throng_json_point(mark.m), "miss_m",
                                              throng_json_number(throng_distance(seen, mark.m), 3)));
    }
    return list;
}

static json_t *describe_camera(const ThrongCamera *camera, ThrongPoint figure_px) {
    ThrongMetreGrid grid = throng_metre_grid(camera);
    ThrongPoint ground, head = {NAN, NAN};
    if (camera->knows_height && throng_camera_locate(camera, figure_px, 0, &ground))
        throng_camera_project(camera, ground, THRONG_STATURE_M, &head);
    json_t *described = json_pack("{so so so so so so}", "residual_m", throng_json_number(camera->residual_m, 3),
                                  "height_m", throng_json_number(throng_camera_height(camera), 1), "head_px",
                                  throng_json_point(head), "step_m", throng_json_number(grid.step_m, 0), "minor",
                                  throng_outlines_of_paths(grid.minor), "major", throng_outlines_of_paths(grid.major));
    throng_metre_grid_clear(&grid);
    return described;
}

json_t *throng_draft_fit(ThrongNode draft, ThrongCalibration given, ThrongPoint figure_px, ThrongCamera *camera) {
    g_autoptr(GArray) marks =
        throng_marks_from_json(throng_node_key(draft, "camera"), &(ThrongPlacing){.is_draft = true});
    g_autofree ThrongMark *placed = g_new0(ThrongMark, marks ? marks->len : 0);
    given.marks = placed;
    for (guint i = 0; marks && i < marks->len; i++)
        if (!isnan(g_array_index(marks, ThrongMark, i).m.x))
            placed[given.mark_count++] = g_array_index(marks, ThrongMark, i);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    bool is_flipped = false;
    bool is_fitted =
        marks && (given.camera_path || given.mark_count >= FEWEST_MARKS) &&
        throng_calibration_camera(&given, given.width, given.height, camera, &is_flipped, warnings, draft.error);
    if (!is_fitted)
        *camera = (ThrongCamera){0};
    json_t *fit = is_fitted ? describe_camera(camera, figure_px) : json_null();
    if (is_flipped)
        throng_camera_flip(camera);
    bool may_slip = camera->source == THRONG_SCALE_POINTS && given.mark_count < PLENTY_OF_MARKS;
    json_object_set_new(fit, "slip",
                        throng_json_number(may_slip ? slip_share(camera, placed, given.mark_count) : NAN, 3));
    return json_pack("{so so sb}", "fit", fit, "marks", marks ? describe_marks(marks, camera) : json_array(),
                     "is_left_handed", is_flipped);
}
