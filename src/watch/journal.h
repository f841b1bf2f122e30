/* The journal takes what happens, from any thread and without waiting, to the folder's files, the webhook and the
 * caller. A write that fails is itself an event, and is tried again. */
#pragma once

#include "core/json.h"
#include "throng/watch.h"
#include "watch/outbox.h"

#define THRONG_ALERTS_LOG "alerts.jsonl"
#define THRONG_FIGURES_LOG "figures.csv"

typedef struct ThrongJournal ThrongJournal;

/* Makes the folder, and keeps other watches out of it. The job outlives it. */
ThrongJournal *throng_journal_open(const ThrongWatchJob *job, ThrongError *error);
/* `camera` may be NULL. Takes `details`, an object of further keys, or NULL. Events whose name begins with "alert" go
 * to alerts.jsonl, and the others to events.jsonl. */
void throng_journal_event(ThrongJournal *journal, const char *event, const char *camera, json_t *details,
                          const char *format, ...) G_GNUC_PRINTF(5, 6);
/* For a ThrongDestination, whose listener is the journal. */
void throng_journal_trouble(const char *message, void *journal);
/* Adds a row to figures.csv for each camera of a status. */
void throng_journal_figures(ThrongJournal *journal, const json_t *status);
/* Adds an object for each of its outboxes to the array. */
void throng_journal_describe(ThrongJournal *journal, json_t *outputs);
/* `name` is what the outbox writes. */
json_t *throng_outbox_json(ThrongOutbox *outbox, const char *name);
/* Delivers what it still can. Fails if a line of a file was lost. */
bool throng_journal_close(ThrongJournal *journal, ThrongError *error);
