#define _GNU_SOURCE /* NOLINT: for fallocate */
#include "watch/archive/run_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>
#include <zlib.h>

#include "core/files/durable.h"
#include "formats/scene/scene_shapes.h"
#include "watch/lock.h"

enum {
    /* Room is reserved ahead of the writing, so that the log goes on for a while on a full disk. */
    RESERVE_BYTES = 8 << 20,
    /* While the disk refuses, this much waits in memory. Later slices are left out, and become a gap. */
    MOST_PENDING_BYTES = 32 << 20,
    WIDEST_PICTURE_PX = 1024,
    LONGEST_RECORD_BYTES = 64 << 20,
};

struct ThrongRunLog {
    char *path;
    atomic_int holders;
    bool has_ground, has_view;
    ThrongLock pending_lock;
    GByteArray *pending;
    ThrongLock file_lock;
    int file;
    off_t size; /* of what is known to be on the disk */
    bool is_discarded;
};

static void add_record(ThrongRunLog *log, ThrongRecordKind kind, const void *bytes, size_t size) {
    ThrongRecordHead head = {kind, (uint32_t)size, (uint32_t)crc32(1, bytes, (uInt)size)};
    THRONG_LOCKED(&log->pending_lock);
    if (log->pending->len > MOST_PENDING_BYTES)
        return;
    g_byte_array_append(log->pending, (const guint8 *)&head, sizeof head);
    g_byte_array_append(log->pending, bytes, (guint)size);
}

bool throng_run_log_read(FILE *file, ThrongRecordKind *kind, GByteArray *bytes) {
    ThrongRecordHead head;
    if (!fread(&head, sizeof head, 1, file) || !head.size || head.size > LONGEST_RECORD_BYTES)
        return false;
    *kind = head.kind;
    g_byte_array_set_size(bytes, head.size);
    return fread(bytes->data, head.size, 1, file) && crc32(1, bytes->data, head.size) == head.crc;
}

static void add_json(ThrongRunLog *log, ThrongRecordKind kind, json_t *value) {
    g_autofree char *text = json_dumps(value, JSON_COMPACT);
    add_record(log, kind, text, strlen(text));
    json_decref(value);
}

/* To the last digit, since a camera's matrix has very small entries. */
static json_t *reals_json(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, isfinite(values[i]) ? json_real(values[i]) : json_null());
    return list;
}

static json_t *camera_json(const ThrongCamera *camera, const ThrongPerspective *sizes) {
    const ThrongLens *lens = &camera->lens;
    return json_pack(
        "{si so so si so so so}", "source", camera->source, "errors",
        reals_json((const double[]){camera->uncertainty, camera->residual_m}, 2), "projection",
        json_pack("[ooo]", reals_json(camera->projection[0], 4), reals_json(camera->projection[1], 4),
                  reals_json(camera->projection[2], 4)),
        "lens_model", lens->model, "lens",
        reals_json((const double[]){lens->centre.x, lens->centre.y, lens->focal.x, lens->focal.y, lens->reach}, 5), "k",
        reals_json(lens->k, THRONG_LENS_COEFFICIENTS), "perspective",
        reals_json((const double[]){sizes->at_origin, sizes->per_x, sizes->per_y, sizes->least, sizes->aspect}, 5));
}

static json_t *head_json(const char *camera, const char *name, const ThrongRun *run) {
    json_t *site = json_object(), *warnings = json_array(), *skipped = json_object();
    throng_scene_shapes_to_json(&run->site, site);
    for (guint i = 0; i < run->warnings->len; i++)
        json_array_append_new(warnings, throng_json_text(run->warnings->pdata[i]));
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        json_object_set_new(skipped, throng_stage_name(stage), throng_json_text(run->stages[stage].skipped));
    const ThrongInput *input = &run->input;
    return json_pack("{si ss ss so so so si si sf so so so so}", "format_version", THRONG_RUN_LOG_VERSION, "camera",
                     camera, "name", name, "path", throng_json_text(input->path), "format",
                     throng_json_text(input->format), "start_time", throng_json_text(input->start_time), "width",
                     input->width, "height", input->height, "fps", input->fps, "geometry",
                     camera_json(&run->camera, &run->perspective), "site", site, "warnings", warnings, "skipped",
                     skipped);
}

ThrongRunLog *throng_run_log_new(const char *folder, const char *camera, const char *name, const ThrongRun *run) {
    ThrongRunLog *log = g_new0(ThrongRunLog, 1);
    g_autofree char *unique = g_uuid_string_random();
    log->path = g_strdup_printf("%s/" THRONG_WATCH_STATE "/%s-%.8s" THRONG_RUN_LOG_SUFFIX, folder, name, unique);
    log->holders = 1;
    log->pending = g_byte_array_new();
    log->file = -1;
    throng_lock_init(&log->pending_lock);
    throng_lock_init(&log->file_lock);
    add_json(log, THRONG_RECORD_HEAD, head_json(camera, name, run));
    return log;
}

static json_t *ground_json(const ThrongField *field) {
    ThrongGrid grid = field->grid;
    g_autofree char *in_view = g_malloc0(throng_grid_size(&grid) + 1);
    for (int cell = 0; cell < throng_grid_size(&grid); cell++)
        in_view[cell] = field->in_view[cell] ? '1' : '0';
    return json_pack("{sf sf sf si si sf ss}", "x", grid.origin.x, "y", grid.origin.y, "cell_m", grid.cell_m, "columns",
                     grid.columns, "rows", grid.rows, "slice_s", field->slice_s, "in_view", in_view);
}

void throng_run_log_slice(ThrongRunLog *log, const ThrongField *field, ThrongPeriod period, ThrongCountEstimate count,
                          const GArray *parcels) {
    if (!log->has_ground)
        add_json(log, THRONG_RECORD_GROUND, ground_json(field));
    log->has_ground = true;
    ThrongLoggedSlice slice = {period.start_s, period.end_s, count.count, count.low, count.high};
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&slice, sizeof slice);
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint at = throng_subtract(parcel->at, field->grid.origin);
        ThrongLoggedParcel logged = {(float)at.x, (float)at.y, parcel->vx, parcel->vy, parcel->people, parcel->segment};
        g_byte_array_append(bytes, (const guint8 *)&logged, sizeof logged);
    }
    add_record(log, THRONG_RECORD_SLICE, bytes->data, bytes->len);
}

static void append_plane(GByteArray *bytes, const ThrongImagePlane *plane) {
    for (int y = 0; y < plane->height; y++)
        g_byte_array_append(bytes, throng_row(plane, y), (guint)plane->width);
}

static void add_view(ThrongRunLog *log, const ThrongModel *model) {
    ThrongLoggedView view = {throng_step_s(model->footage.fps / model->picture_frames), model->region.width,
                             model->region.height, model->shrink, 0};
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&view, sizeof view);
    append_plane(bytes, &model->region);
    add_record(log, THRONG_RECORD_VIEW, bytes->data, bytes->len);
}

void throng_run_log_people(ThrongRunLog *log, const ThrongModel *model, const ThrongPacket *packet, double time_s) {
    if (!log->has_view)
        add_view(log, model);
    log->has_view = true;
    ThrongLoggedFrame frame = {time_s, packet->unobserved, packet->after_gap};
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&frame, sizeof frame);
    for (guint i = 0; i < packet->detections->len; i++) {
        const ThrongDetection *seen = &g_array_index(packet->detections, ThrongDetection, i);
        ThrongLoggedPerson person = {seen->box, seen->confidence, (float)seen->velocity.x, (float)seen->velocity.y};
        g_byte_array_append(bytes, (const guint8 *)&person, sizeof person);
    }
    add_record(log, THRONG_RECORD_PEOPLE, bytes->data, bytes->len);
}

void throng_run_log_time(ThrongRunLog *log, double time_s) {
    add_record(log, THRONG_RECORD_SLICE, &(ThrongLoggedSlice){time_s, time_s, NAN, NAN, NAN},
               sizeof(ThrongLoggedSlice));
}

void throng_run_log_picture(ThrongRunLog *log, const ThrongPicture *picture, double time_s) {
    int shrink = (MAX(picture->y.width, picture->y.height) - 1) / WIDEST_PICTURE_PX + 1;
    ThrongLoggedPicture head = {time_s, MAX(picture->y.width / shrink, 1), MAX(picture->y.height / shrink, 1)};
    ThrongPicture small = throng_picture_new(head.width, head.height);
    throng_picture_shrink(&small, picture, shrink);
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&head, sizeof head);
    append_plane(bytes, &small.y);
    append_plane(bytes, &small.cb);
    append_plane(bytes, &small.cr);
    add_record(log, THRONG_RECORD_PICTURE, bytes->data, bytes->len);
    throng_picture_clear(&small);
}

static bool open_file(ThrongRunLog *log) {
    g_autofree char *folder = g_path_get_dirname(log->path), *parent = g_path_get_dirname(folder);
    g_mkdir_with_parents(folder, 0777);
    log->file = open(log->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return log->file >= 0 && throng_sync_path(folder) && throng_sync_path(parent);
}

/* After a failure the same bytes go to the same place again, so none is torn or doubled. */
static bool write_out(ThrongRunLog *log, GBytes *bytes) {
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (log->file < 0 && !open_file(log))
        return false;
    fallocate(log->file, FALLOC_FL_KEEP_SIZE, log->size, RESERVE_BYTES);
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(log->file, data + done, size - done, log->size + (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += MAX(written, 0);
    }
    if (fdatasync(log->file))
        return false;
    log->size += (off_t)size;
    return true;
}

static GBytes *copy_pending(ThrongRunLog *log) {
    THRONG_LOCKED(&log->pending_lock);
    return g_bytes_new(log->pending->data, log->pending->len);
}

static void drop_pending(ThrongRunLog *log, gsize size) {
    THRONG_LOCKED(&log->pending_lock);
    GByteArray *rest = g_byte_array_new();
    if (log->pending->len > size)
        g_byte_array_append(rest, log->pending->data + size, log->pending->len - (guint)size);
    g_byte_array_unref(log->pending);
    log->pending = rest;
}

bool throng_run_log_flush(ThrongRunLog *log, ThrongError *error) {
    THRONG_LOCKED(&log->file_lock);
    g_autoptr(GBytes) bytes = copy_pending(log);
    if (!log->is_discarded && g_bytes_get_size(bytes) && !write_out(log, bytes))
        return throng_fail(error, "%s: cannot be written (%s); free some space, or check the folder", log->path,
                           g_strerror(errno));
    drop_pending(log, g_bytes_get_size(bytes));
    return true;
}

const char *throng_run_log_path(const ThrongRunLog *log) {
    return log->path;
}

void throng_run_log_discard(ThrongRunLog *log) {
    THRONG_LOCKED(&log->file_lock);
    log->is_discarded = true;
    unlink(log->path);
}

ThrongRunLog *throng_run_log_hold(ThrongRunLog *log) {
    log->holders++;
    return log;
}

void throng_run_log_release(ThrongRunLog *log) {
    if (!log || --log->holders)
        return;
    if (log->file >= 0)
        close(log->file);
    throng_lock_clear(&log->pending_lock);
    throng_lock_clear(&log->file_lock);
    g_byte_array_unref(log->pending);
    g_free(log->path);
    g_free(log);
}
