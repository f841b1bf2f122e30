/* `count`: the people in photographs. */
#include <stdio.h>

#include "command.h"

/* Returns the exit code. */
static int show_counts(const ThrongCounts *counts, const char *folder) {
    int status = 0;
    for (int i = 0; i < counts->photo_count; i++) {
        const ThrongPhotoCount *photo = &counts->photos[i];
        g_autofree char *name = g_filename_display_name(photo->file);
        if (photo->problem) {
            fprintf(stderr, "throng: %s\n", photo->problem);
            status = THRONG_FAILED;
        } else {
            printf("%s: %.0f %s (90 %% interval %.0f to %.0f)\n", name, photo->people.count,
                   photo->people.count == 1 ? "person" : "people", photo->people.low, photo->people.high);
        }
    }
    putchar('\n');
    g_auto(GStrv) notes = g_strsplit(counts->notes, "\n", -1);
    for (char **note = notes; *note; note++)
        printf("Note: %s\n", *note);
    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    printf("Report: %s\n", report);
    return status;
}

static int run(char **inputs, const char *folder, const ThrongOptions *options) {
    Meter meter;
    ThrongCounts counts;
    ThrongError error;
    bool is_done = throng_count((const char *const *)inputs, folder, options, meter_start(&meter), &counts, &error);
    meter_stop(&meter);
    if (!is_done)
        return complain(&error);
    int status = show_counts(&counts, folder);
    throng_counts_clear(&counts);
    return status;
}

int command_count(char **arguments) {
    static const char *const accepted[] = {"roi", "scene", "camera", "threads", "force", NULL};
    g_autofree char *folder = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&folder, "the folder for the counts and the report", "DIR"},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "PHOTO|FOLDER... -o DIR",
                                 "Counts the people in photographs, and marks each of them. If a picture cannot be\n"
                                 "read, the rest are counted all the same, and the exit status is 1.",
                                 entries, accepted, options);
    if (!status && g_strv_length(words) < 2)
        status = complain_of_usage("count", "give a photograph, or a folder of them");
    status = status ? status : require_output(words, folder, "the folder for the counts");
    if (!status)
        status = run(words + 1, folder, options);
    throng_options_free(options);
    return status;
}
