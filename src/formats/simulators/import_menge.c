/* Menge's SCB files: a header, and then a few floats for every agent in every frame.
 *
 * Menge's population is fixed, so people who have yet to come or have left are parked somewhere and teleported. Each
 * stint between two teleports is one person, unless it is spent parked. */
#include "core/limits.h"
#include "formats/tracks/importer.h"
#include "run/wording.h"

/* No one walks this far in a step. */
static const double LEAP_M = 1, SPRINT_M_S = 12;
/* Those who are parked stay within this of one place. */
static const double STILL_M = 0.1;
static const double NOTICED_LOSS_S = 1;

enum {
    VERSION_BYTES = 4,
};

static const struct {
    char version[VERSION_BYTES];
    int floats, y; /* for an agent in a frame, and which of them is y */
} LAYOUTS[] = {{"1.0", 3, 1}, {"2.0", 3, 1}, {"2.1", 4, 1}, {"2.2", 8, 1}, {"2.3", 4, 1}, {"2.4", 4, 2}};

typedef struct {
    const char *frames;
    int agents, floats, y, frame_count;
    double fps; /* 0 if the file does not say */
    bool ends_in_frame;
} Recording;

static float float_at(const char *bytes) {
    float value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static ThrongPoint place_of(const Recording *recording, int agent, int frame) {
    const char *own =
        recording->frames + ((size_t)frame * recording->agents + agent) * recording->floats * sizeof(float);
    return (ThrongPoint){float_at(own), float_at(own + recording->y * sizeof(float))};
}

static bool read_header(GMappedFile *file, const char *path, Recording *recording, ThrongError *error) {
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file), header = VERSION_BYTES + sizeof(int32_t), layout = 0;
    while (layout < G_N_ELEMENTS(LAYOUTS) &&
           (size < header || memcmp(bytes, LAYOUTS[layout].version, VERSION_BYTES) != 0))
        layout++;
    int32_t agents = 0;
    if (layout < G_N_ELEMENTS(LAYOUTS))
        memcpy(&agents, bytes + VERSION_BYTES, sizeof agents);
    if (agents < 1 || agents > THRONG_MOST_PEOPLE)
        return throng_fail(error, "%s: is not an SCB file of version 1.0 to 2.4 with agents in it; check --format",
                           path);
    size_t first = layout ? header + sizeof(float) + agents * sizeof(uint32_t) : header;
    size_t frame_size = (size_t)agents * LAYOUTS[layout].floats * sizeof(float);
    if (size < first + frame_size)
        return throng_fail(error, "%s: is cut off before the end of its first frame; copy or simulate it again", path);
    /* The step is a float, whose error would show in the rate. */
    *recording = (Recording){bytes + first,
                             agents,
                             LAYOUTS[layout].floats,
                             LAYOUTS[layout].y,
                             (int)MIN((size - first) / frame_size, INT_MAX),
                             layout ? round(1000.0 / float_at(bytes + header)) / 1000 : 0,
                             false};
    recording->ends_in_frame = (size - first) % frame_size != 0;
    return true;
}

static bool is_parked(const Recording *recording, const ThrongShift *shift, int agent, int first, int end) {
    ThrongPoint start = place_of(recording, agent, first);
    if (shift->known)
        return start.x < shift->low.x || start.x > shift->high.x || start.y < shift->low.y || start.y > shift->high.y;
    for (int frame = first; frame < end; frame++)
        if (throng_distance(start, place_of(recording, agent, frame)) > STILL_M)
            return false;
    return end - first < recording->frame_count;
}

static bool read_agent(const Recording *recording, int agent, int *last_id, ThrongRows *rows, ThrongError *error) {
    double leap = (LEAP_M + SPRINT_M_S / rows->fps) / rows->metres;
    for (int first = 0, end = 1, stints = 0; first < recording->frame_count; first = end++) {
        while (end < recording->frame_count &&
               !(throng_distance(place_of(recording, agent, end - 1), place_of(recording, agent, end)) > leap))
            end++;
        if (is_parked(recording, &rows->shift, agent, first, end))
            continue;
        int id = stints++ ? ++*last_id : agent + 1;
        for (int frame = first; frame < end; frame++)
            if (!throng_rows_add(rows, id, frame, place_of(recording, agent, frame), frame, error))
                return false;
    }
    return true;
}

/* A file that ends in the middle of a frame is normal. It matters if much can be missing, and someone was still there.
 */
static void check_end(const Recording *recording, const ThrongRows *rows, ThrongRun *run) {
    double lost_s =
        THRONG_MENGE_UNWRITTEN_BYTES / ((double)recording->agents * recording->floats * sizeof(float)) / rows->fps;
    bool is_anyone_there = false;
    for (guint i = 0; i < rows->rows->len; i++)
        is_anyone_there |= g_array_index(rows->rows, ThrongRow, i).frame == recording->frame_count - 1;
    if (recording->ends_in_frame && is_anyone_there && lost_s > NOTICED_LOSS_S)
        throng_run_warn(
            run,
            "Menge does not write the end of its output, so up to %s are missing, and not everyone had left by then.",
            throng_words_duration(lost_s).text);
}

bool throng_import_menge(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(rows->path, FALSE, &failure);
    if (!file)
        return throng_fail(error, "%s: cannot be read (%s); check the name", rows->path, failure->message);
    Recording recording = {0};
    if (!read_header(file, rows->path, &recording, error))
        return false;
    rows->fps = throng_import_fps(recording.fps, import, run);
    if (!(rows->fps > 0 && isfinite(rows->fps)))
        return throng_fail(error, "%s: the file does not state its time step; add --fps 10 (or whatever it is)",
                           rows->path);
    for (int agent = 0, last_id = recording.agents; agent < recording.agents; agent++)
        if (!read_agent(&recording, agent, &last_id, rows, error))
            return false;
    check_end(&recording, rows, run);
    return true;
}
