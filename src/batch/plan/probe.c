#include "batch/plan/probe.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "batch/workers.h"
#include "core/files/digest.h"
#include "pipeline/options.h"
#include "throng/stream.h"
#include "video/container.h"
#include "video/reader.h"

enum {
    SAMPLES = 4,
    SAMPLE_BYTES = 4096
};

/* The share of its pictures that a sound recording may drop. */
static const double DROPPED_SHARE = 0.1;

static char *digest_samples(int file, off_t size) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int i = 0; i < SAMPLES; i++) {
        guchar bytes[SAMPLE_BYTES];
        ssize_t got = pread(file, bytes, sizeof bytes, MAX(size - SAMPLE_BYTES, 0) * i / (SAMPLES - 1));
        g_checksum_update(sum, bytes, MAX(got, 0));
    }
    return g_strdup_printf("%lld-%.16s", (long long)size, g_checksum_get_string(sum));
}

static void identify(ThrongRecording *recording) {
    int file = open(recording->path, O_RDONLY | O_NONBLOCK);
    struct stat status;
    if (file < 0 || fstat(file, &status)) {
        throng_recording_refuse(recording, "cannot be opened (%s); check the name and its permissions",
                                g_strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        throng_recording_refuse(recording, "is no ordinary file; a batch takes video files");
    } else {
        recording->content = digest_samples(file, status.st_size);
        recording->modified_s = (double)status.st_mtim.tv_sec;
        recording->identity =
            g_strdup_printf("%s-%lld.%09ld-%lld", recording->content, (long long)status.st_mtim.tv_sec,
                            status.st_mtim.tv_nsec, llround(1e6 * recording->fps));
    }
    if (file >= 0)
        close(file);
}

static void beat(void *worker_status) {
    ((ThrongWorkerStatus *)worker_status)->heartbeats++;
}

/* The length stands if the number of pictures bears it out. Otherwise the video is played: one that claimed too much
 * would hide the files after it. */
static bool open_video(void *shared, int index, ThrongWorkerStatus *worker_status) {
    const ThrongRecording *recording = ((GPtrArray *)shared)->pdata[index];
    ThrongReader *reader =
        throng_reader_open(recording->path, (ThrongReaderSettings){.fps = recording->fps}, &worker_status->error);
    if (!reader)
        return false;
    ThrongVideoInfo info = throng_reader_info(reader);
    ThrongContainer container = throng_container_read(recording->path, beat, worker_status);
    double leeway_s = THRONG_JOIN_S / 2 + (container.vouches ? DROPPED_SHARE * info.duration_s : 0);
    if (!(info.duration_s > 0) ||
        (container.pictures && fabs(container.pictures / info.fps - info.duration_s) > leeway_s))
        for (ThrongDecoded frame; throng_reader_next(reader, &frame); beat(worker_status))
            info.duration_s = frame.time_s + 1 / info.fps;
    throng_reader_close(reader);
    worker_status->facts =
        (ThrongRecordingInfo){info.width, info.height, info.fps, info.duration_s, container.created_s};
    return info.duration_s >= 1 ||
           throng_fail(&worker_status->error, "holds less than a second of footage, too little to show motion");
}

static bool take_facts(void *shared, int index, ThrongWorkerEnd end, const ThrongWorkerStatus *worker_status) {
    ThrongRecording *recording = ((GPtrArray *)shared)->pdata[index];
    const char *message = worker_status->error.message;
    if (g_str_has_prefix(message, recording->path) && g_str_has_prefix(message + strlen(recording->path), ": "))
        message += strlen(recording->path) + strlen(": ");
    if (end == THRONG_WORKER_DONE)
        recording->facts = worker_status->facts;
    else
        throng_recording_refuse(recording, "%s%s", end == THRONG_WORKER_FAILED ? "" : "the decoder ", message);
    return false;
}

static bool recall(const json_t *known, ThrongRecording *recording) {
    ThrongRecordingInfo facts;
    json_t *created = NULL;
    if (json_unpack(json_object_get(known, recording->identity), "[iiFFo]", &facts.width, &facts.height, &facts.fps,
                    &facts.duration_s, &created))
        return false;
    facts.created_s = json_is_number(created) ? json_number_value(created) : NAN;
    recording->facts = facts;
    return true;
}

bool throng_probe_videos(GPtrArray *recordings, json_t *known, int processes, ThrongProgress progress,
                         ThrongError *error) {
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        identify(recording);
        if (!recording->problem && !recall(known, recording))
            g_ptr_array_add(fresh, recording);
    }
    ThrongWork work = {"Opening", (int)fresh->len, NULL, open_video, take_facts, fresh};
    bool finished = throng_workers_run(&work, processes, progress, error);
    for (guint i = 0; i < fresh->len; i++) {
        const ThrongRecording *recording = fresh->pdata[i];
        ThrongRecordingInfo facts = recording->facts;
        if (facts.width)
            json_object_set_new(known, recording->identity,
                                json_pack("[iiffo]", facts.width, facts.height, facts.fps, facts.duration_s,
                                          isnan(facts.created_s) ? json_null() : json_real(facts.created_s)));
    }
    return finished;
}

/* Opening a survey reads and checks everything that the analysis will. */
static void check_setup_files(ThrongRecording *recording, const ThrongOptions *options) {
    ThrongOptions own = *options;
    own.scene = recording->setup_files[THRONG_SETUP_SCENE];
    own.camera = recording->setup_files[THRONG_SETUP_CALIBRATION];
    own.roi = recording->setup_files[THRONG_SETUP_ROI];
    ThrongRecordingInfo facts = recording->facts;
    ThrongError error;
    ThrongSurvey *survey = throng_survey_open(
        (ThrongFootage){"the video", facts.width, facts.height, facts.fps, facts.duration_s}, &own, &error);
    if (survey)
        recording->setup = throng_files_digest((const char *const *)recording->setup_files, THRONG_SETUP_COUNT);
    else
        throng_recording_refuse(recording, "%s", error.message);
    throng_survey_close(survey);
}

void throng_probe_setup_files(GPtrArray *recordings, const ThrongOptions *options) {
    g_autoptr(GHashTable) checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < recordings->len; i++) {
        ThrongRecording *recording = recordings->pdata[i];
        if (recording->problem)
            continue;
        g_autoptr(GString) key = g_string_new(NULL);
        g_string_printf(key, "%dx%d", recording->facts.width, recording->facts.height);
        for (int kind = 0; kind < THRONG_SETUP_COUNT; kind++)
            g_string_append_printf(key, "\n%s", recording->setup_files[kind] ? recording->setup_files[kind] : "");
        const ThrongRecording *alike = g_hash_table_lookup(checked, key->str);
        if (alike) {
            recording->setup = g_strdup(alike->setup);
            recording->problem = g_strdup(alike->problem);
        } else {
            check_setup_files(recording, options);
            g_hash_table_insert(checked, g_strdup(key->str), recording);
        }
    }
}
