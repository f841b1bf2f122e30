/* `validate`, and `compare`, which is the same without a verdict. */
#include <stdio.h>

#include "command.h"

enum {
    NO_PASS = 3
};

typedef struct {
    const char *name, *usage, *summary;
    bool judges;
} Kind;

void show_findings(const ThrongFindings *findings, bool as_json, const char *what, const char *path) {
    if (as_json) {
        fputs(findings->json, stdout);
        return;
    }
    printf("%s\n\n", findings->answer);
    g_auto(GStrv) notes = g_strsplit(findings->notes, "\n", -1);
    for (char **note = notes; *note; note++)
        printf("Note: %s\n", *note);
    printf("%s: %s\n", what, path);
}

static int run(const Kind *kind, char **runs, const char *folder, const ThrongOptions *options, bool as_json) {
    ThrongFindings findings;
    ThrongError error;
    if (!(kind->judges ? throng_validate(runs[0], (const char *const *)runs + 1, folder, options, &findings, &error)
                       : throng_compare(runs[0], runs[1], folder, options, &findings, &error)))
        return complain(&error);
    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    show_findings(&findings, as_json, "Report", report);
    int status = kind->judges && !findings.passed ? NO_PASS : 0;
    throng_findings_clear(&findings);
    return status;
}

static int parse_and_run(const Kind *kind, char **arguments) {
    static const char *const accepted[] = {"start", "end", "threads", "force", NULL};
    g_autofree char *folder = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&folder, "the folder for the findings and the report", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the findings as JSON instead of a summary", NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, kind->usage, kind->summary, entries, accepted, options);
    guint runs = g_strv_length(words) - 1;
    if (!status && (kind->judges ? runs < 2 : runs != 2))
        status = complain_of_usage(kind->name, "give %s",
                                   kind->judges ? "the observed run, then one or more simulated ones" : "two runs");
    status = status ? status : require_output(words, folder, "the folder for the report");
    if (!status)
        status = run(kind, words + 1, folder, options, as_json);
    throng_options_free(options);
    return status;
}

int command_validate(char **arguments) {
    static const Kind KIND = {"validate", "OBSERVED SIMULATED... -o DIR",
                              "Judges whether simulated runs match an observed one, over the area and period that\n"
                              "they share. A folder of runs stands for all of them. Exits with 0 for a pass, else 3.",
                              true};
    return parse_and_run(&KIND, arguments);
}

int command_compare(char **arguments) {
    static const Kind KIND = {"compare", "BEFORE AFTER -o DIR",
                              "Shows what a change of layout or demand does to travel time, density and the use of\n"
                              "exits. Give a folder of runs for each side to get intervals over seeds.",
                              false};
    return parse_and_run(&KIND, arguments);
}
