/* What the commands share: argument parsing, progress and errors. */
#pragma once

#include <glib.h>

#include "throng/throng.h"

/* A command takes its own name and arguments, and returns the exit code. */
int command_analyze(char **arguments);
int command_count(char **arguments);
int command_scene(char **arguments);
int command_export(char **arguments);
int command_simulate(char **arguments);
int command_models(char **arguments);
int command_settings(char **arguments);
int command_calibrate(char **arguments);
int command_validate(char **arguments);
int command_compare(char **arguments);
int command_watch(char **arguments);
int command_batch(char **arguments);
int command_study(char **arguments);
int command_vr(char **arguments);

/* The answer, the warnings and where the report is; or run.json. Returns the exit code. */
int print_run(const ThrongRun *run, bool as_json);

/* Prints them as JSON, or in words and then `what` was written to `path`. */
void show_findings(const ThrongFindings *findings, bool as_json, const char *what, const char *path);
/* Prints the error and returns its exit code. */
int complain(const ThrongError *error);
int complain_of_usage(const char *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These two return 0, or complain. `words` are as parse_arguments leaves them, and `what` completes "give one" or
 * "name". */
int require_one_input(char **words, const char *what);
int require_output(char **words, const char *path, const char *what);

/* Reads the command's own `entries`, and into `options` those of the library named in `accepted` (NULL for all) and
 * every --set, unless `options` is NULL. Leaves the command's name and the plain arguments in `arguments`. Returns 0,
 * or the exit code. */
int parse_arguments(char ***arguments, const char *usage, const char *summary, const GOptionEntry *entries,
                    const char *const *accepted, ThrongOptions *options);

/* The options of a command that serves a page, which prints its address and ends on SIGINT or SIGTERM. */
typedef struct {
    ThrongServeSettings settings;
    char port_help[64];
} Serving;

void serving_init(Serving *serving, int default_port);
/* The command's `own` entries and then the server's, for parse_arguments. The caller frees the array. */
GOptionEntry *serving_entries(Serving *serving, const GOptionEntry *own);
void serving_clear(Serving *serving);

/* A line on the terminal's stderr with the time left; nothing if stderr is no terminal. Ctrl-C abandons the job. */
typedef struct {
    int64_t started_us, shown_us;
} Meter;

ThrongProgress meter_start(Meter *meter);
/* The same, but Ctrl-C keeps what was done, as a partial run. */
ThrongProgress meter_start_run(Meter *meter);
void meter_stop(const Meter *meter);
