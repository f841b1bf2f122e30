/* A camera's figures and alerts as JSON and in words. `id` is what the ids of the camera's alerts begin with. */
#pragma once

#include "watch/archive/run_archive.h"

/* What the wall shows of a camera that is being measured. Pixels are the video's. */
json_t *throng_figures_json(const ThrongLiveRun *live_run, const ThrongLiveFigures *now, const char *id);
/* As in a run's alerts.jsonl, on the clock of the run that it names. It has no end until it is over. */
json_t *throng_live_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, const char *id, bool is_over);
/* Adds to that object, which it returns, when the condition last held and what the wall needs to show it. */
json_t *throng_wall_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, json_t *object);
/* The caller frees them. */
char *throng_live_alert_words(const ThrongAlert *alert, bool is_over);
