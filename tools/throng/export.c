#include <stdio.h>
#include <stdlib.h>

#include "command.h"

static int export_run(const char *source, const char *kind, const char *path, const ThrongOptions *options) {
    ThrongError error;
    char *summary = throng_export(source, kind, path, options, &error);
    if (!summary)
        return complain(&error);
    printf("%s\nWritten: %s\n", summary, path);
    free(summary);
    return 0;
}

int command_export(char **arguments) {
    static const char *const accepted[] = {"start", "end", "plan", "layers", "unit", "align", "threads", "force", NULL};
    g_autofree char *kind = NULL;
    g_autofree char *path = NULL;
    const GOptionEntry entries[] = {
        {"to", 0, 0, G_OPTION_ARG_FILENAME, (void *)&kind,
         "scenario, jupedsim, vadere, menge, umans, crowdmp, sqlite, geojson or gltf", "KIND"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, "the file or folder to write", "PATH"},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "RUN|SCENARIO --to KIND -o PATH",
                                 "Turns a run into input for a crowd simulator: the floor, who comes when and goes\n"
                                 "where, how fast they want to walk, and in what groups. A scenario is Throng's own;\n"
                                 "sqlite and crowdmp hold the tracks, geojson is for a GIS, and gltf is the room and\n"
                                 "the walking crowd as one .glb for Unity, Unreal or Blender.",
                                 entries, accepted, options);
    status = status ? status : require_one_input(words, "run folder or scenario");
    if (!status && !(kind && path && *path))
        status = complain_of_usage("export", "%s",
                                   kind ? "name the file or folder with -o" : "add --to scenario, or another kind");
    if (!status)
        status = export_run(words[1], kind, path, options);
    throng_options_free(options);
    return status;
}
