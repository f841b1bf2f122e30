#include "watch/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files/durable.h"
#include "formats/table/cells.h"
#include "watch/clock.h"
#include "watch/lock.h"
#include "watch/webhook.h"

enum {
    MOST_WAITING = 10000,
    FORMAT_VERSION = 1,
};

typedef enum {
    ALERTS,
    FIGURES,
    EVENTS,
    LOGS,
} LogKind;

static const char *const LOG_NAMES[LOGS] = {THRONG_ALERTS_LOG, THRONG_FIGURES_LOG, "events.jsonl"};
static const char *const FIGURE_KEYS[] = {"count", "low", "high", "density_per_m2", "speed_m_s"};

typedef struct {
    char *path, *header;
    ThrongOutbox *outbox; /* of text */
} Log;

struct ThrongJournal {
    const ThrongWatchJob *job;
    int folder; /* holds the lock */
    Log logs[LOGS];
    ThrongWebhook *webhook;
    ThrongOutbox *posts, *calls; /* of text, and NULL if no one listens */
    ThrongLock order;
};

/* The file is opened anew each time, so that it may be moved away. Text is added whole or not at all, and never to a
 * line that a power cut left open. */
static ThrongDelivery append(void *text, void *opaque, ThrongError *error) {
    const Log *log = opaque;
    int file = open(log->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    struct stat before = {0};
    bool is_open = file >= 0 && !fstat(file, &before);
    char last = '\n';
    const char *lead = !before.st_size                                                 ? log->header
                       : pread(file, &last, 1, before.st_size - 1) < 0 || last == '\n' ? ""
                                                                                       : "\n";
    g_autofree char *lines = g_strconcat(lead, text, NULL);
    bool written = is_open && throng_append_whole(file, lines, strlen(lines)) && !fdatasync(file);
    if (!written)
        throng_fail(error, "%s: cannot be written (%s); free some space, or check the folder", log->path,
                    g_strerror(errno));
    if (!written && is_open && ftruncate(file, before.st_size))
        g_strlcat(error->message, ", and its last line", sizeof error->message);
    if (file >= 0)
        close(file);
    return written ? THRONG_DELIVERED : THRONG_TRY_AGAIN;
}

static ThrongDelivery post(void *text, void *webhook, ThrongError *error) {
    return throng_webhook_post(webhook, text, error);
}

static bool is_alert(const char *event) {
    return g_str_has_prefix(event, "alert");
}

static ThrongDelivery call(void *text, void *opaque, G_GNUC_UNUSED ThrongError *error) {
    const ThrongWatchJob *job = ((ThrongJournal *)opaque)->job;
    g_autoptr(json_t) event = json_loads(text, 0, NULL);
    job->event(&(ThrongWatchEvent){is_alert(json_string_value(json_object_get(event, "event"))), text,
                                   json_string_value(json_object_get(event, "message"))},
               job->user);
    return THRONG_DELIVERED;
}

void throng_journal_event(ThrongJournal *journal, const char *event, const char *camera, json_t *details,
                          const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *words = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *message = camera ? g_strconcat(camera, ": ", words, NULL) : g_strdup(words);
    THRONG_LOCKED(&journal->order);
    g_autoptr(json_t) object = json_pack("{ss ss so so}", "event", event, "time", throng_wall_text(throng_now_s()).text,
                                         "camera", throng_json_text(camera), "message", throng_json_text(message));
    if (details)
        json_object_update_new(object, details);
    json_object_set_new(object, "format_version", json_integer(FORMAT_VERSION));
    g_autofree char *line = json_dumps(object, JSON_REAL_PRECISION(15));
    if (journal->posts)
        throng_outbox_post(journal->posts, g_strdup(line));
    if (journal->calls)
        throng_outbox_post(journal->calls, g_strdup(line));
    throng_outbox_post(journal->logs[is_alert(event) ? ALERTS : EVENTS].outbox, g_strconcat(line, "\n", NULL));
}

void throng_journal_trouble(const char *message, void *journal) {
    throng_journal_event(journal, message ? "output_failed" : "output_resumed", NULL, NULL, "%s",
                         message ? message : "an output that had failed works again");
}

void throng_journal_figures(ThrongJournal *journal, const json_t *status) {
    char *rows = NULL;
    size_t size = 0, index = 0;
    FILE *file = open_memstream(&rows, &size);
    const json_t *camera = NULL;
    json_array_foreach(json_object_get(status, "cameras"), index, camera) {
        fprintf(file, "%s,", json_string_value(json_object_get(status, "time")));
        throng_cell_write(file, json_string_value(json_object_get(camera, "name")));
        fputs(json_string_value(json_object_get(camera, "state")), file);
        for (size_t i = 0; i < G_N_ELEMENTS(FIGURE_KEYS); i++) {
            const json_t *value = json_object_get(camera, FIGURE_KEYS[i]);
            fputc(',', file);
            if (json_is_number(value))
                json_dumpf(value, file, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        }
        fputc('\n', file);
    }
    fclose(file);
    throng_outbox_post(journal->logs[FIGURES].outbox, rows);
}

static char *header_of(LogKind kind) {
    GString *header = g_string_new(kind == FIGURES ? "time,camera,state" : "");
    for (size_t i = 0; kind == FIGURES && i < G_N_ELEMENTS(FIGURE_KEYS); i++)
        g_string_append_printf(header, ",%s%s", FIGURE_KEYS[i], i + 1 == G_N_ELEMENTS(FIGURE_KEYS) ? "\n" : "");
    return g_string_free(header, FALSE);
}

static bool take_folder(ThrongJournal *journal, const char *folder, ThrongError *error) {
    g_autofree char *marker = g_build_filename(folder, "run.json", NULL);
    if (g_file_test(marker, G_FILE_TEST_EXISTS))
        return throng_fail(error, "%s: is a run folder; give the watch a folder of its own", folder);
    journal->folder = g_mkdir_with_parents(folder, 0777) ? -1 : throng_lock_folder(folder);
    if (journal->folder < 0 && errno == EWOULDBLOCK)
        return throng_fail(error, "%s: another watch is writing there; stop it, or choose another folder with -o",
                           folder);
    if (journal->folder < 0)
        return throng_fail(error, "%s: cannot be made a folder (%s); choose another with -o", folder,
                           g_strerror(errno));
    for (LogKind kind = 0; kind < LOGS; kind++) {
        journal->logs[kind] = (Log){g_build_filename(folder, LOG_NAMES[kind], NULL), header_of(kind), NULL};
        if (append("", &journal->logs[kind], error) != THRONG_DELIVERED)
            return false;
    }
    throng_sync_path(folder);
    return true;
}

static ThrongOutbox *outbox_to(ThrongJournal *journal, ThrongDelivery (*deliver)(void *, void *, ThrongError *),
                               void *user) {
    return throng_outbox_new((ThrongDestination){deliver, g_free, user, MOST_WAITING, throng_journal_trouble, journal});
}

ThrongJournal *throng_journal_open(const ThrongWatchJob *job, ThrongError *error) {
    ThrongJournal *journal = g_new(ThrongJournal, 1);
    *journal = (ThrongJournal){.job = job, .folder = -1};
    throng_lock_init(&journal->order);
    journal->webhook = job->webhook ? throng_webhook_new(job->webhook, error) : NULL;
    if ((job->webhook && !journal->webhook) || !take_folder(journal, job->folder, error)) {
        throng_journal_close(journal, error);
        return NULL;
    }
    for (Log *log = journal->logs; log < journal->logs + LOGS; log++)
        log->outbox = outbox_to(journal, append, log);
    journal->posts = journal->webhook ? outbox_to(journal, post, journal->webhook) : NULL;
    journal->calls = job->event ? outbox_to(journal, call, journal) : NULL;
    return journal;
}

json_t *throng_outbox_json(ThrongOutbox *outbox, const char *name) {
    ThrongOutboxState state = throng_outbox_state(outbox);
    return json_pack("{ss sI sI sI so}", "name", name, "waiting", (json_int_t)state.waiting, "delivered",
                     (json_int_t)state.delivered, "lost", (json_int_t)state.lost, "fault",
                     throng_json_text(state.is_failing ? state.fault.message : NULL));
}

void throng_journal_describe(ThrongJournal *journal, json_t *outputs) {
    for (LogKind kind = 0; kind < LOGS; kind++)
        json_array_append_new(outputs, throng_outbox_json(journal->logs[kind].outbox, LOG_NAMES[kind]));
    if (journal->posts)
        json_array_append_new(outputs, throng_outbox_json(journal->posts, "webhook"));
}

bool throng_journal_close(ThrongJournal *journal, ThrongError *error) {
    throng_outbox_close(journal->posts);
    int64_t unposted = journal->posts ? throng_outbox_state(journal->posts).lost : 0;
    if (unposted)
        throng_journal_event(journal, "output_failed", NULL, NULL,
                             "%" G_GINT64_FORMAT
                             " events never reached the webhook; they are in alerts.jsonl and events.jsonl",
                             unposted);
    bool is_whole = true;
    for (Log *log = journal->logs; log < journal->logs + LOGS && log->outbox; log++) {
        throng_outbox_close(log->outbox);
        ThrongOutboxState state = throng_outbox_state(log->outbox);
        if (state.lost)
            is_whole =
                throng_fail(error, "%s; %" G_GINT64_FORMAT " of its entries are lost", state.fault.message, state.lost);
    }
    throng_outbox_free(journal->calls);
    throng_outbox_free(journal->posts);
    throng_webhook_free(journal->webhook);
    for (Log *log = journal->logs; log < journal->logs + LOGS; log++) {
        throng_outbox_free(log->outbox);
        g_free(log->path);
        g_free(log->header);
    }
    if (journal->folder >= 0)
        close(journal->folder);
    throng_lock_clear(&journal->order);
    g_free(journal);
    return is_whole;
}
