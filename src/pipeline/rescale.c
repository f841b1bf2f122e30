#include "pipeline/rescale.h"

#include "detect/size_fit.h"
#include "flow/segments/footing.h"
#include "pipeline/model.h"

static const double STRIDE_S = 1;
/* Velocities are carried over as steps of this length in time. */
static const double MOMENT_S = 0.01;

enum {
    FEWEST_STRIDES = 12,
    MOST_STRIDES = 400
};

static bool is_whole(ThrongSighting seen, const ThrongInput *input) {
    return seen.confidence > 0 && throng_box_is_inside(seen.box, input->width, input->height);
}

static double time_of(const ThrongRun *run, int frame) {
    ThrongCountRow row;
    throng_spill_get(run->counts, frame - run->input.first_frame, &row);
    return row.time_s;
}

/* Evenly over all the tracks' frames. */
static void collect_strides(const ThrongRun *run, GArray *strides) {
    int frames = (int)MAX(round(STRIDE_S * run->input.fps), 1), people = throng_tracks_count(run->boxes);
    int64_t total = 0, next = 0;
    for (int i = 0; i < people; i++)
        total += MAX(throng_tracks_peek(run->boxes, i).count - frames, 0);
    int64_t spacing = MAX(total / MOST_STRIDES + 1, frames / 4);
    for (int i = 0; i < people; i++) {
        int starts = MAX(throng_tracks_peek(run->boxes, i).count - frames, 0);
        ThrongTrack track = next < starts ? throng_tracks_load(run->boxes, i) : (ThrongTrack){0};
        for (; next < starts; next += spacing) {
            ThrongSighting from = track.seen[next], to = track.seen[next + frames];
            if (!is_whole(from, &run->input) || !is_whole(to, &run->input))
                continue;
            ThrongPoint first = throng_box_foot(from.box), last = throng_box_foot(to.box);
            int frame = track.first_frame + (int)next;
            double elapsed_s = time_of(run, frame + frames) - time_of(run, frame);
            ThrongStride stride = {throng_between(first, last, 0.5),
                                   throng_scale(throng_subtract(last, first), 1 / elapsed_s)};
            g_array_append_val(strides, stride);
        }
        next -= starts;
        throng_track_clear(&track);
    }
}

static bool estimate_again(const ThrongContext *context, ThrongRun *run) {
    g_autoptr(GArray) strides = g_array_new(FALSE, FALSE, sizeof(ThrongStride));
    collect_strides(run, strides);
    if (strides->len < FEWEST_STRIDES)
        return false;
    run->camera =
        throng_camera_estimate(run->input.width, run->input.height, &run->perspective, context->model->size_uncertainty,
                               context->model->verticals, (const ThrongStride *)strides->data, (int)strides->len);
    return true;
}

typedef struct {
    const ThrongCamera *from, *to;
} Change;

/* What was taken to be above `at` is now above the result. Past the new horizon it has no place. */
static bool carry(Change change, double height_m, ThrongPoint *at) {
    ThrongPoint px;
    return throng_camera_project(change.from, *at, height_m, &px) && throng_camera_locate(change.to, px, height_m, at);
}

static bool carry_motion(Change change, ThrongPoint *at, ThrongPoint *velocity) {
    ThrongPoint next = throng_add(*at, throng_scale(*velocity, MOMENT_S));
    if (!carry(change, THRONG_CHEST_M, at))
        return false;
    *velocity = carry(change, THRONG_CHEST_M, &next) ? throng_scale(throng_subtract(next, *at), 1 / MOMENT_S)
                                                     : (ThrongPoint){NAN, NAN};
    return true;
}

/* Each parcel stands for a cell, and is taken from a different part of it each time, or a stretch would leave stripes.
 */
static void carry_slice(Change change, double cell_m, GRand *random, GArray *parcels) {
    for (guint i = 0; i < parcels->len; i++) {
        ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint velocity = {parcel->vx, parcel->vy};
        parcel->at.x += cell_m * g_rand_double_range(random, -0.5, 0.5);
        parcel->at.y += cell_m * g_rand_double_range(random, -0.5, 0.5);
        if (!carry_motion(change, &parcel->at, &velocity))
            parcel->people = 0;
        parcel->vx = (float)velocity.x;
        parcel->vy = (float)velocity.y;
    }
}

static ThrongField *carry_field(Change change, const ThrongContext *context, const ThrongField *old) {
    ThrongCamera working = throng_camera_scaled(change.to, 1.0 / context->shrink, context->width, context->height);
    ThrongField *field = throng_footing_field(&working, &context->region, old->start_s, old->slice_s);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int slice = 0; slice < throng_field_slices(old); slice++) {
        bool observed = throng_field_parcels(old, slice, parcels);
        carry_slice(change, old->grid.cell_m, random, parcels);
        throng_field_append(field, (const ThrongParcel *)parcels->data, (int)parcels->len);
        if (!observed)
            throng_field_rescale(field, slice, NAN);
    }
    return field;
}

static ThrongSegments *carry_segments(Change change, const ThrongSegments *old) {
    ThrongSegments *segments = NULL;
    for (int i = 0; i < throng_segments_count(old); i++) {
        ThrongSegmentation segmentation = throng_segments_get(old, i);
        ThrongImagePlane labels = throng_segments_labels(old, i);
        for (ThrongSegment *segment = segmentation.segments; segment < segmentation.segments + segmentation.count;
             segment++) {
            ThrongPoint at;
            if (!throng_camera_locate(change.from, segment->at_px, THRONG_CHEST_M, &at) ||
                !carry_motion(change, &at, &segment->velocity))
                segment->velocity = (ThrongPoint){NAN, NAN};
        }
        if (!segments)
            segments = throng_segments_new(labels.width, labels.height, throng_segments_cell_px(old));
        throng_segments_append(segments, &segmentation, &labels);
        throng_plane_clear(&labels);
    }
    return segments;
}

bool throng_rescale(const ThrongContext *context, ThrongRun *run, ThrongError *error) {
    ThrongCamera before = run->camera;
    if (before.source != THRONG_SCALE_HEIGHTS || !run->trajectories || !estimate_again(context, run))
        return true;
    throng_tracks_free(g_steal_pointer(&run->trajectories));
    if (!throng_put_on_ground(run, context->clock, error))
        return false;
    Change change = {&before, &run->camera};
    if (run->field) {
        ThrongField *field = carry_field(change, context, run->field);
        throng_field_free(run->field);
        run->field = field;
    }
    if (throng_segments_count(run->segments)) {
        ThrongSegments *segments = carry_segments(change, run->segments);
        throng_segments_free(run->segments);
        run->segments = segments;
    }
    throng_site_clear(&run->site);
    g_autoptr(GPtrArray) given_already = g_ptr_array_new_with_free_func(g_free);
    return throng_scene_site(context->model->scene, &run->camera, &run->site, given_already, error) &&
           (!run->field || throng_field_check(run->field, error)) &&
           (!run->segments || throng_segments_check(run->segments, error));
}
