#include <stdio.h>

#include "command.h"

static void list_weights(void) {
    bool all_present = true;
    ThrongWeightsInfo info;
    for (int i = 0; throng_models_describe(i, &info); i++) {
        printf("%s: %.0f MB, %s, %s\n    place: %s\n    from:  %s\n", info.name, (double)info.size / 1e6, info.licence,
               info.is_present ? "present" : "missing", info.path, info.address);
        all_present &= info.is_present;
    }
    if (!all_present)
        puts("`throng models --fetch` gets what is missing.");
}

int command_models(char **arguments) {
    gboolean fetch = FALSE;
    const GOptionEntry entries[] = {
        {"fetch", 0, 0, G_OPTION_ARG_NONE, &fetch, "get the weights that are missing", NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    int status =
        parse_arguments(&words, NULL,
                        "Lists the pretrained weights with which Throng recognises people. The first analysis\n"
                        "fetches them into your cache. If THRONG_MODELS names a folder, they are read from\n"
                        "there, and only --fetch fills it. HF_ENDPOINT names a mirror to fetch from.",
                        entries, NULL, NULL);
    if (status || words[1])
        return status ? status : complain_of_usage("models", "models takes no argument such as \"%s\"", words[1]);
    Meter meter;
    ThrongError error;
    bool done = !fetch || throng_models_fetch(meter_start(&meter), &error);
    if (fetch)
        meter_stop(&meter);
    if (!done)
        return complain(&error);
    list_weights();
    return 0;
}
