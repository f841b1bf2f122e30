/* The table of trajectory formats, and the way from any of them to a run. */
#include "formats/tracks/importer.h"

#include "formats/scene/alignment.h"
#include "formats/table/text.h"
#include "formats/tracks/trajectory_dialect.h"
#include "run/wording.h"
#include "scene/pace.h"

typedef struct {
    const char *name;
    ThrongImporter *read;
    bool is_simulator;
    const char *start, *suffix; /* by which its files are known without --format */
    bool (*recognises)(const char *path);
} Format;

static const Format FORMATS[] = {
    {.name = "csv", .read = throng_import_table},
    {.name = "juelich", .read = throng_import_table},
    {.name = "eth", .read = throng_import_table},
    {"ucy", throng_import_ucy, .suffix = ".vsp"},
    {"jupedsim", throng_import_jupedsim, true, .start = "SQLite format 3"},
    {"vadere", throng_import_vadere, true, .suffix = ".traj"},
    {"umans", throng_import_umans, true, .recognises = throng_is_umans_output},
    {"menge", throng_import_menge, true, .suffix = ".scb"},
    {0},
};

static const Format ANY_TABLE = {.read = throng_import_table};

static const Format *recognise(const char *path) {
    ThrongWords start = throng_file_peek(path, 0);
    for (const Format *format = FORMATS; format->name; format++)
        if ((format->start && g_str_has_prefix(start.text, format->start)) ||
            (format->suffix && throng_path_ends_with(path, format->suffix)) ||
            (format->recognises && format->recognises(path)))
            return format;
    return NULL;
}

bool throng_is_trajectory_file(const char *path) {
    /* Raw pictures may well hold no byte that text lacks. */
    bool is_picture = throng_path_ends_with(path, ".y4m") || throng_path_ends_with(path, ".pgm") ||
                      throng_path_ends_with(path, ".ppm");
    return recognise(path) || (!is_picture && throng_is_text(path));
}

static const Format *choose_format(const char *path, const ThrongImport *import, ThrongError *error) {
    if (!import->format) {
        const Format *format = import->columns ? NULL : recognise(path);
        return format ? format : &ANY_TABLE;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Format *format = FORMATS; format->name; format++) {
        if (!g_ascii_strcasecmp(format->name, import->format))
            return format;
        g_string_append_printf(names, "%s%s", !names->len ? "" : format[1].name ? ", " : " or ", format->name);
    }
    throng_misuse(error, "--format cannot be \"%s\"; give %s", import->format, names->str);
    return NULL;
}

static bool check_options(const Format *format, const ThrongImport *import, ThrongError *error) {
    if (import->unit && !throng_unit_metres(import->unit))
        return throng_misuse(error, "--unit cannot be \"%s\"; give m, cm, mm or ft", import->unit);
    return !import->columns || format->read == throng_import_table ||
           throng_misuse(error, "--columns is for plain tables, and %s has columns of its own; leave one of them out",
                         format->name);
}

/* The user's points and offset each take the place of what the export recorded. */
static bool put_in_place(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    const ThrongShift *shift = &rows->shift;
    ThrongAlignment alignment = {rows->metres, rows->unit_assumed, throng_affine_shift(shift->origin), NAN};
    if (import->align && !throng_alignment_fit(import->align, &alignment, run->warnings, error))
        return false;
    rows->unit_assumed &= !import->align;
    run->camera.residual_m = alignment.residual_m;
    for (guint i = 0; (import->align || shift->known) && i < rows->rows->len; i++) {
        ThrongPoint *at = &g_array_index(rows->rows, ThrongRow, i).at;
        *at = throng_affine_apply(&alignment.map, *at);
    }
    if (rows->walkable && shift->has_walls) {
        g_autoptr(ThrongShape) walkable = throng_shape_mapped(rows->walkable, alignment.map);
        run->site.walkable_wkt = throng_shape_wkt(walkable);
    }
    if (!import->align && throng_length(shift->origin) > 0)
        throng_run_warn(run, "Places were moved by (%s, %s) m, which undoes the export's shift.",
                        throng_words_number(shift->origin.x, 1).text, throng_words_number(shift->origin.y, 1).text);
    if (!import->is_offset && shift->start_s)
        throng_run_warn(run, "Times were moved by %s s, back onto the clock of the run that was exported.",
                        throng_words_number(shift->start_s, 2).text);
    return throng_rows_settle(rows, import->is_offset ? import->offset_s : shift->start_s, run, error);
}

static bool read_rows(const Format *format, ThrongRows *rows, const ThrongImport *import, ThrongRun *run,
                      ThrongError *error) {
    rows->metres = import->unit ? throng_unit_metres(import->unit) : 1;
    if ((format->is_simulator && !throng_shift_find(rows->path, format->name, &rows->shift, error)) ||
        !format->read(rows, import, run, error))
        return false;
    if (!rows->rows->len)
        return throng_fail(error, "%s: holds no positions; did the run finish, and was its output closed?", rows->path);
    if (format->is_simulator && !rows->shift.known && !import->align && !import->is_offset)
        throng_run_warn(
            run, "No " THRONG_SHIFT_FILE " lies near the file, so its places and times are taken as they stand. If "
                 "it stems from an export, put it back in that folder; else see --align and --time-offset.");
    if ((int)rows->people->len < rows->shift.people)
        throng_run_warn(run,
                        "Only %u of the %d people who were exported appear: the others found no room to enter, or "
                        "the simulation or its file ended early.",
                        rows->people->len, rows->shift.people);
    return true;
}

/* Whether it went nowhere in its last seconds. */
static bool ends_standing(const ThrongTracks *tracks, int index) {
    static const double SECONDS = 5, STEP_M = 0.5;
    ThrongTrack track = throng_tracks_load(tracks, index);
    double earlier = track.count - 1 - ceil(SECONDS * throng_tracks_clock(tracks).fps);
    bool stands = earlier >= 0 && throng_distance(track.at[(int)earlier], track.at[track.count - 1]) < STEP_M;
    throng_track_clear(&track);
    return stands;
}

/* Vadere's last footsteps end at different times, so the whole last second is counted. The last to leave are there
 * too, but they are few, and they walk. */
static void check_ending(const ThrongTracks *tracks, ThrongRun *run) {
    enum {
        LEAVE_IN_A_FRAME = 2,
        LEAVE_IN_A_SECOND = 5,
    };
    int remaining = 0, in_last_frame = 0, standing = 0;
    for (int i = 0; i < throng_tracks_count(tracks); i++) {
        ThrongTrack track = throng_tracks_peek(tracks, i);
        int frames_early = throng_tracks_last_frame(tracks) - throng_track_last_frame(&track);
        if (frames_early > throng_tracks_clock(tracks).fps)
            continue;
        remaining++;
        in_last_frame += frames_early == 0;
        standing += ends_standing(tracks, i);
    }
    if (in_last_frame > LEAVE_IN_A_FRAME || remaining > LEAVE_IN_A_SECOND || standing)
        throng_run_warn(run,
                        "The file ends with %s still there. If they were to leave, the simulation stalled or "
                        "was stopped early, and its end is no evacuation time.",
                        throng_words_counted(remaining, "person", "people").text);
}

static bool check_unit(const ThrongRows *rows, ThrongRun *run, ThrongError *error) {
    if (!rows->unit_assumed)
        return true;
    if (throng_pace_is_absurd(run->trajectories)) {
        g_autofree char *doubt = throng_pace_doubt(run->trajectories, THRONG_SCALE_TRACKS);
        return throng_fail(error, "%s: the file does not state its unit; add --unit. Read as metres: %s", rows->path,
                           doubt);
    }
    throng_run_warn(run, "The file does not state its unit. Metres were taken, which gives a believable walking "
                         "speed; --unit says otherwise.");
    return true;
}

static void describe_input(const ThrongRows *rows, ThrongRun *run) {
    ThrongClock clock = throng_tracks_clock(run->trajectories);
    ThrongInput *input = &run->input;
    input->path = g_strdup(rows->path);
    input->format = g_strdup(rows->format);
    input->fps = clock.fps;
    input->first_frame = throng_tracks_first_frame(run->trajectories);
    input->last_frame = throng_tracks_last_frame(run->trajectories);
    input->start_s = throng_clock_time(clock, input->first_frame);
    input->end_s = throng_clock_time(clock, input->last_frame);
}

bool throng_trajectories_read(const char *path, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    const Format *format = choose_format(path, import, error);
    if (!format || !check_options(format, import, error))
        return false;
    g_auto(ThrongRows) rows = throng_rows_new(path, format->name);
    run->camera = (ThrongCamera){.source = THRONG_SCALE_TRACKS, .uncertainty = NAN, .residual_m = NAN};
    if (!read_rows(format, &rows, import, run, error) || !put_in_place(&rows, import, run, error) ||
        !throng_rows_assemble(&rows, import, run, error) || !check_unit(&rows, run, error))
        return false;
    if (format->is_simulator && !import->frames && !(import->end_s > 0 && isfinite(import->end_s)))
        check_ending(run->trajectories, run);
    describe_input(&rows, run);
    return true;
}
