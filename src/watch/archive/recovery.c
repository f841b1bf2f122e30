#include "watch/archive/recovery.h"

#include <errno.h>

#include "formats/scene/scene_shapes.h"
#include "formats/version.h"
#include "pipeline/conclude.h"
#include "watch/archive/recovered_tracks.h"

/* Slices follow each other with less than this between them, unless there was a gap. */
static const double SEAM_S = 0.05;

static void read_reals(const json_t *list, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = json_is_number(json_array_get(list, i)) ? json_number_value(json_array_get(list, i)) : NAN;
}

static void read_geometry(const json_t *geometry, ThrongRun *run) {
    ThrongCamera *camera = &run->camera;
    double errors[2], lens[5], sizes[5];
    read_reals(json_object_get(geometry, "errors"), errors, 2);
    read_reals(json_object_get(geometry, "lens"), lens, 5);
    read_reals(json_object_get(geometry, "perspective"), sizes, 5);
    *camera = (ThrongCamera){.source = (ThrongScaleSource)throng_number_at(geometry, "source"),
                             .width = run->input.width,
                             .height = run->input.height,
                             .uncertainty = errors[0],
                             .residual_m = errors[1],
                             .knows_height = true,
                             .lens = {.model = (ThrongLensModel)throng_number_at(geometry, "lens_model"),
                                      .centre = {lens[0], lens[1]},
                                      .focal = {lens[2], lens[3]},
                                      .reach = isnan(lens[4]) ? INFINITY : lens[4]}};
    read_reals(json_object_get(geometry, "k"), camera->lens.k, THRONG_LENS_COEFFICIENTS);
    for (size_t row = 0; row < 3; row++)
        read_reals(json_array_get(json_object_get(geometry, "projection"), row), camera->projection[row], 4);
    run->perspective = (ThrongPerspective){sizes[0], sizes[1], sizes[2], sizes[3], sizes[4]};
}

static bool read_head(json_t *head, const char *path, ThrongRecovered *recovered, ThrongError *error) {
    ThrongNode root = throng_node_root(head, path, error);
    if (!throng_node_version(root, THRONG_RUN_LOG_VERSION))
        return false;
    recovered->camera = g_strdup(throng_text_at(head, "camera"));
    recovered->name = g_strdup(throng_text_at(head, "name"));
    ThrongRun *run = recovered->run = throng_run_new();
    run->input = (ThrongInput){.path = g_strdup(throng_text_at(head, "path")),
                               .format = g_strdup(throng_text_at(head, "format")),
                               .start_time = g_strdup(throng_text_at(head, "start_time")),
                               .is_video = true,
                               .width = (int)throng_number_at(head, "width"),
                               .height = (int)throng_number_at(head, "height"),
                               .fps = throng_number_at(head, "fps"),
                               .first_frame = 1};
    read_geometry(json_object_get(head, "geometry"), run);
    throng_run_warn(
        run, "The watch was interrupted, or had no room for its working data, so this run was made from what "
             "it had measured live. People were followed by their motion alone, so more of them may be mixed up.");
    const json_t *warnings = json_object_get(head, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        throng_run_warn(run, "%s", json_string_value(json_array_get(warnings, i)));
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++) {
        const char *reason = throng_text_at(json_object_get(head, "skipped"), throng_stage_name(stage));
        if (*reason)
            throng_run_skip(run, stage, "%s", reason);
    }
    run->count_method = "the live measures";
    return throng_scene_shapes_from_json(throng_node_key(root, "site"), &(ThrongPlacing){0}, &run->site);
}

static void read_ground(const json_t *ground, ThrongRun *run) {
    ThrongGrid grid = {{throng_number_at(ground, "x"), throng_number_at(ground, "y")},
                       throng_number_at(ground, "cell_m"),
                       (int)throng_number_at(ground, "columns"),
                       (int)throng_number_at(ground, "rows")};
    const char *in_view = throng_text_at(ground, "in_view");
    run->field = throng_field_new(grid, 0, throng_number_at(ground, "slice_s"));
    for (int cell = 0; cell < throng_grid_size(&grid) && in_view[cell]; cell++)
        run->field->in_view[cell] = in_view[cell] == '1';
}

/* Each of the field's slices takes the logged one that holds its middle. */
static void add_to_field(ThrongField *field, ThrongLoggedSlice slice, const GArray *parcels) {
    for (int next = throng_field_slices(field); throng_field_time(field, next) < slice.end_s; next++) {
        bool is_observed = throng_field_time(field, next) > slice.start_s - SEAM_S;
        throng_field_append(field, (const ThrongParcel *)parcels->data, is_observed ? (int)parcels->len : 0);
        if (!is_observed)
            throng_field_rescale(field, next, NAN);
    }
}

static void add_counts(ThrongRun *run, ThrongLoggedSlice slice) {
    ThrongInput *input = &run->input;
    for (; input->last_frame / input->fps < slice.end_s; input->last_frame++) {
        input->end_s = input->last_frame / input->fps;
        ThrongCountRow row = {input->last_frame + 1, NAN, NAN, NAN, input->end_s};
        if (row.time_s > slice.start_s - SEAM_S)
            row = (ThrongCountRow){row.frame, (float)round(slice.count), (float)round(slice.low),
                                   (float)round(slice.high), row.time_s};
        throng_spill_append(run->counts, &row, sizeof row);
    }
}

/* `until_s` is moved on. A slice with no length only does that, since the next may begin a little before it. */
static void read_slice(const GByteArray *bytes, ThrongRun *run, double *until_s) {
    ThrongLoggedSlice slice;
    memcpy(&slice, bytes->data, sizeof slice);
    *until_s = MAX(*until_s, slice.end_s);
    if (!run->field || slice.end_s <= slice.start_s)
        return;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (size_t at = sizeof slice; at + sizeof(ThrongLoggedParcel) <= bytes->len; at += sizeof(ThrongLoggedParcel)) {
        ThrongLoggedParcel logged;
        memcpy(&logged, bytes->data + at, sizeof logged);
        ThrongParcel parcel = {.at = throng_add(run->field->grid.origin, (ThrongPoint){logged.x, logged.y}),
                               .vx = logged.vx,
                               .vy = logged.vy,
                               .people = logged.people,
                               .segment = logged.segment};
        g_array_append_val(parcels, parcel);
    }
    add_to_field(run->field, slice, parcels);
    add_counts(run, slice);
}

/* Each picture is of a busier moment than the one before. */
static void read_picture(const GByteArray *bytes, ThrongRun *run) {
    ThrongLoggedPicture head;
    memcpy(&head, bytes->data, sizeof head);
    throng_picture_clear(&run->busiest.picture);
    run->busiest = (ThrongStill){throng_picture_new(head.width, head.height),
                                 1 + (int)lround(head.time_s * run->input.fps), head.time_s};
    const ThrongImagePlane *planes[] = {&run->busiest.picture.y, &run->busiest.picture.cb, &run->busiest.picture.cr};
    const guint8 *from = bytes->data + sizeof head;
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        for (int y = 0; y < planes[i]->height; y++, from += planes[i]->width)
            memcpy(throng_row(planes[i], y), from, planes[i]->width);
}

static bool read_records(FILE *file, const char *path, ThrongRecovered *recovered, ThrongError *error) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    double until_s = 0;
    for (ThrongRecordKind kind; throng_run_log_read(file, &kind, bytes);) {
        g_autoptr(json_t) value =
            kind <= THRONG_RECORD_GROUND ? json_loadb((const char *)bytes->data, bytes->len, 0, NULL) : NULL;
        if (!recovered->run && !read_head(value, path, recovered, error))
            return false;
        if (kind == THRONG_RECORD_GROUND)
            read_ground(value, recovered->run);
        else if (kind == THRONG_RECORD_SLICE)
            read_slice(bytes, recovered->run, &until_s);
        else if (kind == THRONG_RECORD_PICTURE)
            read_picture(bytes, recovered->run);
    }
    /* The last slice of a camera that was being measured was still being filled, which is no gap. */
    if (recovered->run && until_s > recovered->run->input.end_s + 1) {
        ThrongLoggedSlice rest = {INFINITY, until_s, NAN, NAN, NAN};
        g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
        add_counts(recovered->run, rest);
        if (recovered->run->field)
            add_to_field(recovered->run->field, rest, none);
    }
    return !ferror(file) || throng_fail(error, "%s: cannot be read (%s); check the disk", path, g_strerror(errno));
}

bool throng_run_recover(const char *path, const ThrongOptions *options, ThrongRecovered *recovered,
                        ThrongError *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return throng_fail(error, "%s: cannot be read (%s); check its permissions", path, g_strerror(errno));
    bool is_read = read_records(file, path, recovered, error);
    ThrongRun *run = recovered->run;
    bool has_run = is_read && run && run->input.last_frame > run->input.first_frame;
    if (has_run && throng_run_has(run, THRONG_STAGE_TRACKS))
        has_run = is_read = throng_recover_tracks(file, run, options->settings.tracking, error);
    fclose(file);
    if (!has_run) {
        g_clear_pointer(&recovered->run, throng_run_free);
        return is_read;
    }
    char *start_time = g_steal_pointer(&run->input.start_time);
    throng_options_record(options, run);
    run->input.start_time = start_time;
    run->blur_people = options->settings.overlay.blur;
    return throng_spill_check(run->counts, error) && (!run->field || throng_field_check(run->field, error)) &&
           throng_conclude(run, options, error);
}

void throng_recovered_clear(ThrongRecovered *recovered) {
    g_free(recovered->camera);
    g_free(recovered->name);
    throng_run_free(recovered->run);
    *recovered = (ThrongRecovered){0};
}
