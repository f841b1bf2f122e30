#include "watch/wall/alert_history.h"

#include <unistd.h>

#include "watch/archive/run_log.h"
#include "watch/clock.h"
#include "watch/lock.h"

#define HISTORY_FILE "alerts.json"
#define PICTURE_SUFFIX ".jpg"
/* Marks an entry whose end is not yet in alerts.jsonl, while that is being read. */
#define UNLOGGED "end_is_unlogged"

enum {
    MOST_ENDED = 100
};

static const double SAVING_S = 4;

struct ThrongAlertHistory {
    char *folder;
    ThrongJournal *journal;
    ThrongOutbox *outbox; /* each item asks for whatever has changed to be written */
    ThrongLock lock;
    json_t *entries;      /* by id */
    GHashTable *pictures; /* from a file's name to its GBytes */
    double due_s;         /* when to save; infinite if nothing has changed */
};

static char *picture_name(const char *id) {
    return g_strcanon(g_strconcat(id, PICTURE_SUFFIX, NULL), G_CSET_a_2_z G_CSET_DIGITS "-.", '-');
}

static bool has_ended(const json_t *entry) {
    return json_is_string(json_object_get(entry, "end_time"));
}

/* Entries are in the order in which they were raised. Only those that have ended are dropped. */
static void trim(ThrongAlertHistory *history) {
    const char *id = NULL;
    json_t *entry = NULL;
    void *next = NULL;
    int ended = 0;
    json_object_foreach(history->entries, id, entry) ended += has_ended(entry);
    json_object_foreach_safe(history->entries, next, id, entry) {
        if (ended <= MOST_ENDED || !has_ended(entry) || json_object_get(entry, UNLOGGED))
            continue;
        g_autofree char *name = picture_name(id);
        g_hash_table_remove(history->pictures, name);
        json_object_del(history->entries, id);
        ended--;
    }
}

static bool write_file(const ThrongAlertHistory *history, const char *name, const char *bytes, gsize size,
                       ThrongError *error) {
    g_autofree char *path = g_build_filename(history->folder, name, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, &failure) ||
           throng_fail(error, "%s; free some space, or check the folder", failure->message);
}

static GHashTable *pictures_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

static void copy_picture(void *name, void *jpeg, void *pictures) {
    g_hash_table_insert(pictures, g_strdup(name), g_bytes_new(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg)));
}

/* Removes the pictures that are no longer wanted, and the halves of files that a kill left. What is on the disk already
 * is taken out of `pictures`. */
static void sweep(const ThrongAlertHistory *history, GHashTable *pictures) {
    g_autoptr(GDir) names = g_dir_open(history->folder, 0, NULL);
    for (const char *name; names && (name = g_dir_read_name(names));) {
        g_autofree char *path = g_build_filename(history->folder, name, NULL);
        if ((strstr(name, PICTURE_SUFFIX) || strstr(name, HISTORY_FILE ".")) && !g_hash_table_remove(pictures, name))
            unlink(path);
    }
}

static ThrongDelivery write_all(G_GNUC_UNUSED void *item, void *opaque, ThrongError *error) {
    ThrongAlertHistory *history = opaque;
    g_autoptr(GHashTable) pictures = pictures_new();
    throng_lock_take(&history->lock);
    g_autofree char *text = json_dumps(history->entries, JSON_COMPACT | JSON_REAL_PRECISION(15));
    g_hash_table_foreach(history->pictures, copy_picture, pictures);
    throng_lock_give(&history->lock);
    g_mkdir_with_parents(history->folder, 0777);
    sweep(history, pictures);
    bool written = write_file(history, HISTORY_FILE, text, strlen(text), error);
    GHashTableIter each;
    g_hash_table_iter_init(&each, pictures);
    for (void *name, *jpeg; written && g_hash_table_iter_next(&each, &name, &jpeg);)
        written = write_file(history, name, g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg), error);
    return written ? THRONG_DELIVERED : THRONG_TRY_AGAIN;
}

/* The saved history may be some seconds behind the log, or be missing, as in the folder of an earlier version. Alerts
 * that are older than all of it have been dropped from it before. */
static void replay_event(ThrongAlertHistory *history, json_t *event, GHashTable *saved, bool *has_reached_saved) {
    const char *id = throng_text_at(event, "id");
    json_t *entry = json_object_get(history->entries, id);
    *has_reached_saved |= g_hash_table_contains(saved, id);
    if (g_str_equal(throng_text_at(event, "event"), "alert_raised")) {
        if (!entry)
            json_object_set(history->entries, id, entry = event);
        json_object_set_new(entry, UNLOGGED, json_true());
    } else if (entry && !*has_reached_saved) {
        json_object_del(history->entries, id);
    } else if (entry) {
        json_object_del(entry, UNLOGGED);
        if (!has_ended(entry))
            json_object_update(entry, event);
        if (!g_hash_table_size(saved))
            trim(history);
    }
}

static void replay_log(ThrongAlertHistory *history, const char *folder) {
    g_autoptr(GHashTable) saved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *id = NULL;
    const json_t *entry = NULL;
    json_object_foreach(history->entries, id, entry) g_hash_table_add(saved, g_strdup(id));
    bool has_reached_saved = !g_hash_table_size(saved);
    g_autofree char *path = g_build_filename(folder, THRONG_ALERTS_LOG, NULL), *line = NULL;
    FILE *file = fopen(path, "re");
    for (size_t room = 0; file && getline(&line, &room, file) > 0;) {
        g_autoptr(json_t) event = json_loads(line, 0, NULL);
        if (*throng_text_at(event, "id"))
            replay_event(history, event, saved, &has_reached_saved);
    }
    if (file)
        fclose(file);
}

/* It ends when it was last seen to hold. */
static void log_end(ThrongAlertHistory *history, json_t *entry) {
    if (!has_ended(entry)) {
        bool was_updated = json_object_get(entry, "last_time");
        json_object_set(entry, "end_time", json_object_get(entry, was_updated ? "last_time" : "time"));
        json_object_set(entry, "end_s", json_object_get(entry, was_updated ? "last_s" : "time_s"));
        json_object_set_new(entry, "cut_short", json_true());
    }
    static const char *const not_details[] = {"event",  "time",  "message",      "last_time",
                                              "last_s", "shown", "acknowledged", "signal_lost"};
    json_t *details = json_deep_copy(entry);
    for (size_t i = 0; i < G_N_ELEMENTS(not_details); i++)
        json_object_del(details, not_details[i]);
    throng_journal_event(history->journal, "alert_ended", throng_text_at(entry, "camera"), details, "%s %s",
                         throng_text_at(entry, "title"),
                         json_is_true(json_object_get(entry, "cut_short"))
                             ? "was open when the watch was interrupted, and may go on"
                             : "is over");
}

static void keep_item(G_GNUC_UNUSED void *history) {
}

ThrongAlertHistory *throng_alert_history_open(const char *folder, ThrongJournal *journal) {
    ThrongAlertHistory *history = g_new(ThrongAlertHistory, 1);
    *history = (ThrongAlertHistory){.folder = g_build_filename(folder, THRONG_WATCH_STATE, NULL),
                                    .journal = journal,
                                    .pictures = pictures_new(),
                                    .due_s = INFINITY};
    throng_lock_init(&history->lock);
    g_autofree char *path = g_build_filename(history->folder, HISTORY_FILE, NULL);
    g_autoptr(json_t) saved = json_load_file(path, 0, NULL);
    history->entries = json_is_object(saved) ? json_incref(saved) : json_object();
    replay_log(history, folder);
    const char *id = NULL;
    json_t *entry = NULL;
    json_object_foreach(history->entries, id, entry) {
        if (!json_object_del(entry, UNLOGGED) || !has_ended(entry)) {
            log_end(history, entry);
            history->due_s = 0;
        }
        g_autofree char *name = picture_name(id), *picture = g_build_filename(history->folder, name, NULL);
        char *jpeg = NULL;
        gsize size = 0;
        if (g_file_get_contents(picture, &jpeg, &size, NULL))
            g_hash_table_insert(history->pictures, g_steal_pointer(&name), g_bytes_new_take(jpeg, size));
    }
    history->outbox =
        throng_outbox_new((ThrongDestination){write_all, keep_item, history, 1, throng_journal_trouble, journal});
    return history;
}

void throng_alert_history_add(ThrongAlertHistory *history, const json_t *alert, GBytes *jpeg) {
    THRONG_LOCKED(&history->lock);
    const char *id = throng_text_at(alert, "id");
    json_object_set_new(history->entries, id, json_deep_copy(alert));
    g_autofree char *name = picture_name(id);
    if (jpeg)
        copy_picture(name, jpeg, history->pictures);
    trim(history);
    history->due_s = 0;
}

void throng_alert_history_update(ThrongAlertHistory *history, const json_t *keys) {
    THRONG_LOCKED(&history->lock);
    json_t *entry = json_object_get(history->entries, throng_text_at(keys, "id"));
    if (!entry || has_ended(entry))
        return;
    json_object_update_new(entry, json_deep_copy(keys));
    history->due_s = has_ended(entry) ? 0 : fmin(history->due_s, throng_now_s() + SAVING_S);
}

bool throng_alert_history_acknowledge(ThrongAlertHistory *history, const char *id) {
    THRONG_LOCKED(&history->lock);
    json_t *entry = json_object_get(history->entries, id);
    if (entry && !json_object_get(entry, "acknowledged")) {
        json_object_set_new(entry, "acknowledged", json_string(throng_wall_text(throng_now_s()).text));
        throng_journal_event(history->journal, "acknowledged", throng_text_at(entry, "camera"),
                             json_pack("{ss}", "id", id), "%s was acknowledged", throng_text_at(entry, "title"));
        history->due_s = 0;
    }
    return entry;
}

json_t *throng_alert_history_list(ThrongAlertHistory *history) {
    THRONG_LOCKED(&history->lock);
    json_t *list = json_array();
    const char *id = NULL;
    const json_t *entry = NULL;
    json_object_foreach(history->entries, id, entry) {
        g_autofree char *name = picture_name(id);
        json_t *copy = json_deep_copy(entry);
        json_object_set_new(copy, "has_picture", json_boolean(g_hash_table_contains(history->pictures, name)));
        json_array_insert_new(list, 0, copy);
    }
    return list;
}

GBytes *throng_alert_history_picture(ThrongAlertHistory *history, const char *id) {
    THRONG_LOCKED(&history->lock);
    g_autofree char *name = picture_name(id);
    GBytes *jpeg = g_hash_table_lookup(history->pictures, name);
    return jpeg ? g_bytes_new(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg)) : NULL;
}

static void save_by(ThrongAlertHistory *history, double time_s) {
    THRONG_LOCKED(&history->lock);
    if (history->due_s < time_s) {
        history->due_s = INFINITY;
        throng_outbox_post(history->outbox, history);
    }
}

void throng_alert_history_save(ThrongAlertHistory *history) {
    save_by(history, throng_now_s());
}

void throng_alert_history_close(ThrongAlertHistory *history) {
    save_by(history, INFINITY);
    throng_outbox_free(history->outbox);
    throng_lock_clear(&history->lock);
    json_decref(history->entries);
    g_hash_table_unref(history->pictures);
    g_free(history->folder);
    g_free(history);
}
