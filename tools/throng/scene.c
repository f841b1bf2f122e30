#include <stdio.h>

#include "command.h"

static int learn(ThrongSceneRequest request, const ThrongOptions *options) {
    ThrongError error;
    Meter meter;
    int frames = throng_scene_learn(request, options, meter_start(&meter), &error);
    meter_stop(&meter);
    if (frames < 0)
        return complain(&error);
    if (frames)
        printf("Learnt from %d counted %s.\n", frames, frames > 1 ? "frames" : "frame");
    else
        printf("%s has no counted frame that is still to be learnt from.\n", request.video);
    return 0;
}

static int edit(ThrongSceneRequest request, const ThrongOptions *options, const Serving *serving) {
    ThrongError error;
    ThrongSceneOutcome outcome;
    if (!throng_scene_edit(request, options, &serving->settings, &outcome, &error))
        return complain(&error);
    if (outcome.saves)
        printf("Written: %s\nAnalyse this camera's footage with --scene and that file.\n", request.scene);
    else
        puts("Nothing was saved.");
    if (!outcome.has_more_to_learn)
        return 0;
    puts("Still learning from the counted frames. Ctrl-C leaves that for later, to `throng scene --learn`.");
    fflush(stdout);
    return learn(request, options);
}

int command_scene(char **arguments) {
    static const char *const accepted[] = {"fps", "camera", "roi", "model", "unit", "align", "threads", "force", NULL};
    g_autofree char *path = NULL;
    g_autofree char *plan = NULL;
    g_autofree char *layers = NULL;
    gboolean only_learns = FALSE;
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, "the scene to make, or to go on with", "FILE"},
        {"plan", 0, 0, G_OPTION_ARG_FILENAME, (void *)&plan,
         "a floor plan to pair with the footage: WKT, GeoJSON or DXF", "FILE"},
        {"layers", 0, 0, G_OPTION_ARG_FILENAME, (void *)&layers, "the layers of a DXF plan that hold the walls", "A,B"},
        {"learn", 0, 0, G_OPTION_ARG_NONE, &only_learns, "open no page; only learn from the scene's counted frames",
         NULL},
        {0},
    };
    Serving serving;
    serving_init(&serving, 0);
    g_autofree GOptionEntry *entries = serving_entries(&serving, own);
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "VIDEO -o SCENE.json",
                                 "Opens a page on which you click ground points, walls, exits, lines, zones, areas to\n"
                                 "ignore and heads. The scene serves all footage of the same camera, with --scene.",
                                 entries, accepted, options);
    status = status ? status : require_one_input(words, "video");
    status = status ? status : require_output(words, path, "the scene file");
    if (!status) {
        ThrongSceneRequest request = {words[1], path, plan, layers};
        status = only_learns ? learn(request, options) : edit(request, options, &serving);
    }
    throng_options_free(options);
    serving_clear(&serving);
    return status;
}
