/* A camera's figures and alerts as JSON and in words. */
#pragma once

#include "watch/run_archive.h"

/* What the wall shows of a camera that is being measured. Pixels are the video's. */
json_t *throng_figures_json(const ThrongLiveRun *live_run, const ThrongLiveFigures *now);
/* As in a run's alerts.jsonl, on the clock of the live run's run, which it names. It has no end until it is over. */
json_t *throng_live_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, bool is_over);
/* The caller frees them. */
char *throng_live_alert_words(const ThrongAlert *alert, bool is_over);
