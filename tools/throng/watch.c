#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>

#include "command.h"

enum {
    DEFAULT_PORT = 8470
};

typedef struct {
    GStrv names, scenes, cameras, rois;
    char *list, *folder, *webhook;
    gboolean loops, as_json;
} Given;

static void print_event(const ThrongWatchEvent *event, void *opaque) {
    const Given *given = opaque;
    if (event->is_alert || given->as_json) {
        puts(event->json);
        fflush(stdout);
    } else {
        g_autoptr(GDateTime) now = g_date_time_new_now_local();
        g_autofree char *time = g_date_time_format(now, "%F %T");
        fprintf(stderr, "%s %s\n", time, event->message);
    }
}

/* Other users of the machine can read a process's arguments for as long as they stand there. */
static void blank_addresses(char **arguments) {
    for (; *arguments; arguments++) {
        char *rest = strstr(*arguments, "://");
        if (rest)
            memset(rest + strlen("://"), '*', strlen(rest) - strlen("://"));
    }
}

/* Each camera keeps a dozen temporary files open. */
static void allow_many_files(void) {
    struct rlimit files;
    if (!getrlimit(RLIMIT_NOFILE, &files))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

/* The nth value is the nth source's. A single one serves them all, and "-" is none. */
static const char *value_for(GStrv values, guint index) {
    const char *value = !values ? NULL : values[values[1] ? index : 0];
    return g_strcmp0(value, "-") ? value : NULL;
}

static int check_given(const Given *given, guint sources) {
    const struct {
        const char *option;
        GStrv values;
    } each[] = {{"name", given->names}, {"scene", given->scenes}, {"camera", given->cameras}, {"roi", given->rois}};
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++) {
        guint count = each[i].values ? g_strv_length(each[i].values) : 0;
        if (count && count != sources && (count > 1 || !sources))
            return complain_of_usage("watch",
                                     "there are %u of --%s for %u sources on the command line; give one for each, in "
                                     "their order, with - for none",
                                     count, each[i].option, sources);
    }
    if (!sources && !given->list)
        return complain_of_usage("watch", "give a source, or a list of them with --list");
    return given->folder && *given->folder ? 0 : complain_of_usage("watch", "name the folder with -o");
}

static int watch(char **addresses, Given *given, const ThrongServeSettings *serve, const ThrongOptions *options) {
    guint count = g_strv_length(addresses);
    g_autofree ThrongWatchSource *sources = g_new0(ThrongWatchSource, count);
    for (guint i = 0; i < count; i++)
        sources[i] = (ThrongWatchSource){addresses[i], value_for(given->names, i), value_for(given->scenes, i),
                                         value_for(given->cameras, i), value_for(given->rois, i)};
    const char *webhook = given->webhook ? given->webhook : g_getenv("THRONG_WEBHOOK");
    ThrongWatchJob job = {.sources = sources,
                          .source_count = (int)count,
                          .list = given->list,
                          .folder = given->folder,
                          .webhook = webhook && *webhook ? webhook : NULL,
                          .loops = given->loops,
                          .serve = *serve,
                          .event = print_event,
                          .user = given};
    ThrongError error;
    allow_many_files();
    return throng_watch(&job, options, &error) ? 0 : complain(&error);
}

int command_watch(char **arguments) {
    /* With a heap for each thread, what one camera's survey frees is of no use to the next: 25 MB a camera. */
    mallopt(M_ARENA_MAX, 1);
    Given given = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.folder,
         "the folder for alerts and runs; what is in it is kept", "DIR"},
        {"scene", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.scenes,
         "ground points, walls, lines and zones; once for each source, with - for none", "FILE"},
        {"camera", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.cameras,
         "a Tsai XML, OpenCV YAML or homography file; likewise", "FILE"},
        {"roi", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.rois,
         "analyse only where the mask is white; likewise", "MASK.png"},
        {"name", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.names,
         "what to call a source; likewise (default: its host or file)", "NAME"},
        {"list", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.list,
         "CSV of name,source,scene, which keeps passwords off the command line", "FILE"},
        {"webhook", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.webhook,
         "post every alert and event there as JSON (default: $THRONG_WEBHOOK)", "URL"},
        {"loop", 0, 0, G_OPTION_ARG_NONE, &given.loops, "play files again and again", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given.as_json, "print every event as a JSON line, not only the alerts",
         NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    blank_addresses(arguments);
    Serving serving;
    serving_init(&serving, DEFAULT_PORT);
    g_autofree GOptionEntry *all = serving_entries(&serving, entries);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "SOURCE... -o DIR",
                                 "Watches live cameras: shows them on a wall page, worst first, raises alerts as they\n"
                                 "happen, and writes a run for each camera and hour. A SOURCE is an rtsp:// address,\n"
                                 "or a video file, which is played in real time.",
                                 all, (const char *const[]){"survey", "fps", "threads", "force", NULL}, options);
    status = status ? status : check_given(&given, g_strv_length(words) - 1);
    status = status ? status : watch(words + 1, &given, &serving.settings, options);
    throng_options_free(options);
    serving_clear(&serving);
    GStrv lists[] = {given.names, given.scenes, given.cameras, given.rois};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(given.list);
    g_free(given.folder);
    g_free(given.webhook);
    return status;
}
