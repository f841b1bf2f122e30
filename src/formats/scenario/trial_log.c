#include "formats/scenario/trial_log.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/files/durable.h"
#include "formats/json.h"
#include "formats/scenario/study_plan.h"
#include "formats/table/cells.h"
#include "formats/table/number.h"

typedef enum {
    POSES,
    GAZES,
    PATHS,
    EVENTS, /* last, so that an end is never stored before what led to it */
    FILES
} File;

enum {
    LONGEST_NAME = 40
};

static const char *const NAMES[FILES] = {"pose.csv", "gaze.csv", "trajectories.txt", "events.csv"};
static const char *const HEADERS[FILES] = {
    "time_s,x_m,y_m,heading_deg,head_x_m,head_y_m,head_z_m,head_yaw_deg,head_pitch_deg,head_roll_deg\n",
    "time_s,yaw_deg,pitch_deg,source\n", "# id frame x/m y/m z/m\n", "time_s,type,name,detail\n"};

struct ThrongTrialLog {
    char *folder;
    int descriptors[FILES];
    GString *rows[FILES];
    ThrongError failure; /* its status is 0 while all is well */
};

/* The participant's folder holds it. */
static char *name_attempt(const ThrongTrialHeading *heading, int attempt) {
    g_autofree char *name = g_str_to_ascii(heading->name, "C");
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-');
    return attempt > 1 ? g_strdup_printf("%02d-%.*s.%d", heading->number, LONGEST_NAME, name, attempt)
                       : g_strdup_printf("%02d-%.*s", heading->number, LONGEST_NAME, name);
}

static bool is_finished(const char *folder) {
    g_autofree char *path = g_build_filename(folder, NAMES[EVENTS], NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple("^[0-9.]+,end,(exit|targets|time|stopped),", text, G_REGEX_MULTILINE | G_REGEX_RAW,
                                0) &&
           !g_regex_match_simple("^[0-9.]+,repeat,", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* The highest attempt that has a folder, or 0. Earlier ones may have been cleared away. */
static int survey_attempts(const char *study, const ThrongTrialHeading *heading, bool *finished) {
    g_autofree char *parent = g_build_filename(study, heading->participant, NULL);
    g_autofree char *stem = name_attempt(heading, 1);
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    int highest = 0;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        guint64 attempt = 1;
        const char *rest = g_str_has_prefix(name, stem) ? name + strlen(stem) : NULL;
        if (!rest || (*rest && !(*rest == '.' && g_ascii_string_to_unsigned(rest + 1, 10, 2, 1000000, &attempt, NULL))))
            continue;
        g_autofree char *folder = g_build_filename(parent, name, NULL);
        *finished = *finished || is_finished(folder);
        highest = MAX(highest, (int)attempt);
    }
    return highest;
}

ThrongTrialProgress throng_trial_log_progress(const char *study, const ThrongTrialHeading *heading) {
    bool finished = false;
    int attempts = survey_attempts(study, heading, &finished);
    return finished ? THRONG_PROGRESS_FINISHED : attempts ? THRONG_PROGRESS_TRIED : THRONG_PROGRESS_UNTRIED;
}

static bool write_heading(const char *folder, const ThrongTrialHeading *heading, int attempt, ThrongError *error) {
    g_autoptr(GDateTime) whole = g_date_time_new_from_unix_local((gint64)heading->origin_unix_s);
    g_autoptr(GDateTime) origin = g_date_time_add_seconds(whole, fmod(heading->origin_unix_s, 1));
    g_autofree char *clock = g_date_time_format_iso8601(origin);
    g_autofree char *path = g_build_filename(folder, "trial.json", NULL);
    g_autoptr(ThrongOutput) output = throng_output_file(path, false, error);
    return output &&
           throng_json_write(output, NULL,
                             json_pack("{si ss si si ss sb si ss ss so ss si}", "format_version", THRONG_STUDY_VERSION,
                                       "participant", heading->participant, "number", heading->number, "attempt",
                                       attempt, "name", heading->name, "training", heading->training, "seed",
                                       heading->seed, "crowd", heading->crowd, "device", heading->device,
                                       "origin_unix_s", throng_json_number(heading->origin_unix_s, 4), "origin", clock,
                                       "participant_id", heading->participant_id),
                             error) &&
           throng_output_commit(output, error);
}

static bool fail_to_write(const char *folder, const char *name, ThrongError *error) {
    return throng_fail(error, "%s/%s: cannot be written (%s); put that right, and start again to go on with the study",
                       folder, name, g_strerror(errno));
}

static bool make_files(ThrongTrialLog *log, const char *study, const ThrongTrialHeading *heading, ThrongError *error) {
    bool finished = false;
    int attempt = survey_attempts(study, heading, &finished) + 1;
    g_autofree char *parent = g_build_filename(study, heading->participant, NULL);
    g_autofree char *name = name_attempt(heading, attempt);
    log->folder = g_build_filename(parent, name, NULL);
    if (g_mkdir_with_parents(parent, 0777) || g_mkdir(log->folder, 0777))
        return fail_to_write(parent, name, error);
    if (!write_heading(log->folder, heading, attempt, error))
        return false;
    for (File file = 0; file < FILES; file++) {
        g_autofree char *path = g_build_filename(log->folder, NAMES[file], NULL);
        log->descriptors[file] = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
        if (log->descriptors[file] < 0)
            return fail_to_write(log->folder, NAMES[file], error);
    }
    return true;
}

ThrongTrialLog *throng_trial_log_open(const char *study, const ThrongTrialHeading *heading, ThrongError *error) {
    ThrongTrialLog *log = g_new0(ThrongTrialLog, 1);
    for (File file = 0; file < FILES; file++) {
        log->descriptors[file] = -1;
        log->rows[file] = g_string_new(HEADERS[file]);
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *rate =
        g_strdup_printf("# framerate: %s fps\n", g_ascii_formatd(number, sizeof number, "%.12g", 1 / heading->step_s));
    g_string_prepend(log->rows[PATHS], rate);
    if (!make_files(log, study, heading, error))
        g_clear_pointer(&log, throng_trial_log_close);
    return log;
}

const char *throng_trial_log_folder(const ThrongTrialLog *log) {
    return log->folder;
}

static void put(GString *rows, double value, int decimals, char after) {
    char text[THRONG_NUMBER_SIZE];
    g_string_append_len(rows, text, throng_number_put(text, value, decimals, after) - text);
}

static void put_angle(GString *rows, double degrees, char after) {
    put(rows, remainder(degrees, 360), 2, after);
}

void throng_trial_log_pose(ThrongTrialLog *log, const ThrongPoseSample *pose) {
    GString *poses = log->rows[POSES], *gazes = log->rows[GAZES];
    put(poses, pose->time_s, 4, ',');
    put(poses, pose->at.x, 4, ',');
    put(poses, pose->at.y, 4, ',');
    put_angle(poses, pose->heading, ',');
    put(poses, pose->head.x, 4, ',');
    put(poses, pose->head.y, 4, ',');
    put(poses, pose->head.z, 4, ',');
    put_angle(poses, pose->yaw, ',');
    put_angle(poses, pose->pitch, ',');
    put_angle(poses, pose->roll, '\n');
    put(gazes, pose->time_s, 4, ',');
    put_angle(gazes, pose->yaw, ',');
    put_angle(gazes, pose->pitch, ',');
    g_string_append(gazes, "head\n");
}

/* An event keeps to one line. */
static void write_cell(FILE *row, const char *text) {
    g_autofree char *line = g_strdelimit(g_strdup(text ? text : ""), "\r\n", ' ');
    throng_cell_write(row, line);
}

void throng_trial_log_event(ThrongTrialLog *log, double time_s, const char *type, const char *name,
                            const char *detail) {
    char *cells = NULL;
    size_t size = 0;
    FILE *row = open_memstream(&cells, &size);
    throng_number_write(row, time_s, 4, ',');
    write_cell(row, type);
    write_cell(row, name);
    write_cell(row, detail);
    fclose(row);
    cells[size - 1] = '\n';
    g_string_append(log->rows[EVENTS], cells);
    free(cells);
}

bool throng_trial_log_draft(const ThrongTrialLog *log, const char *text, ThrongError *error) {
    g_autofree char *path = g_build_filename(log->folder, THRONG_DRAFT_FILE, NULL);
    bool is_done = text && *text ? g_file_set_contents(path, text, -1, NULL) : !g_unlink(path) || errno == ENOENT;
    return is_done || fail_to_write(log->folder, THRONG_DRAFT_FILE, error);
}

void throng_trial_log_place(ThrongTrialLog *log, int id, int frame, ThrongPoint3 at) {
    GString *rows = log->rows[PATHS];
    put(rows, id, 0, ' ');
    put(rows, frame, 0, ' ');
    put(rows, at.x, 3, ' ');
    put(rows, at.y, 3, ' ');
    put(rows, at.z, at.z == 0 ? 0 : 3, '\n');
}

bool throng_trial_log_flush(ThrongTrialLog *log, bool to_disc, ThrongError *error) {
    for (File file = 0; file < FILES; file++) {
        int descriptor = log->descriptors[file];
        if (!log->failure.status && (!throng_append_whole(descriptor, log->rows[file]->str, log->rows[file]->len) ||
                                     (to_disc && fsync(descriptor))))
            fail_to_write(log->folder, NAMES[file], &log->failure);
        g_string_truncate(log->rows[file], 0);
    }
    if (log->failure.status)
        *error = log->failure;
    return !log->failure.status;
}

void throng_trial_log_close(ThrongTrialLog *log) {
    if (!log)
        return;
    for (File file = 0; file < FILES; file++) {
        if (log->descriptors[file] >= 0)
            close(log->descriptors[file]);
        g_string_free(log->rows[file], TRUE);
    }
    g_free(log->folder);
    g_free(log);
}
