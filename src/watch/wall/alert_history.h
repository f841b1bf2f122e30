/* The recent alerts of all cameras, each with its picture and whether someone has acknowledged it. The history is kept
 * in the watch's folder, and so outlasts a restart. Every call is for any thread.
 *
 * An entry is an alert as in alerts.jsonl, with what the wall needs to show it. */
#pragma once

#include "watch/journal.h"

typedef struct ThrongAlertHistory ThrongAlertHistory;

/* Reads what earlier watches left, and closes as cut short the alerts that were open when the last was interrupted. */
ThrongAlertHistory *throng_alert_history_open(const char *folder, ThrongJournal *journal);
/* Adds an alert that has just been raised. `jpeg` may be NULL. */
void throng_alert_history_add(ThrongAlertHistory *history, const json_t *alert, GBytes *jpeg);
/* Copies these keys into the entry with their "id", unless that has ended. */
void throng_alert_history_update(ThrongAlertHistory *history, const json_t *keys);
/* False if there is no such alert. */
bool throng_alert_history_acknowledge(ThrongAlertHistory *history, const char *id);
/* The entries, newest first. The caller releases them. */
json_t *throng_alert_history_list(ThrongAlertHistory *history);
/* NULL if it has none. The caller releases it. */
GBytes *throng_alert_history_picture(ThrongAlertHistory *history, const char *id);
/* Call it often. Changes are written in the background: at once, or within seconds if they are only of figures. */
void throng_alert_history_save(ThrongAlertHistory *history);
void throng_alert_history_close(ThrongAlertHistory *history);
