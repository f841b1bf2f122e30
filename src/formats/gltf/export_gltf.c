/* For Unity, Unreal and Blender: the room, and one animation in which the crowd replays the tracks. */
#include "core/limits.h"
#include "formats/gltf/figure.h"
#include "formats/gltf/room.h"
#include "formats/gltf/walker.h"
#include "run/wording.h"

static const double FALLEN_DRIFT_M = 0.5;

static bool check_size(const ThrongExport *export, ThrongError *error) {
    double frames = 0;
    for (int i = 0; i < throng_tracks_count(export->tracks); i++) {
        ThrongTrack track = throng_tracks_peek(export->tracks, i);
        frames += MAX(MIN(throng_track_last_frame(&track), export->last_frame) -
                          MAX(track.first_frame, export->first_frame) + 1.0,
                      0);
    }
    double hours = frames / throng_tracks_clock(export->tracks).fps / 3600;
    return hours <= THRONG_MOST_GLTF_HOURS ||
           throng_fail(error,
                       "%s: would hold %s hours of people's time, and the limit is %d; export a shorter period of a "
                       "run, with --start and --end",
                       export->name, throng_words_number(hours, 0).text, THRONG_MOST_GLTF_HOURS);
}

/* Those who stand in a crowd of the scenario face what it faces. */
static double first_heading(const ThrongExport *export, const ThrongTrack *track) {
    ThrongPoint at = throng_add(track->at[0], export->shift.origin);
    for (guint i = 0;
         export->scenario && track->first_frame == export->first_frame && i < export->scenario->crowds->len; i++) {
        const ThrongCrowd *crowd = &g_array_index(export->scenario->crowds, ThrongCrowd, i);
        if (crowd->faces && throng_polygon_contains(crowd->polygon, at))
            return atan2(crowd->facing.y - at.y, crowd->facing.x - at.x);
    }
    return NAN;
}

/* For each track, the frame in which the script makes that person fall, or INT_MAX. The caller frees them. */
static int *find_falls(const ThrongExport *export) {
    int *falls = g_new(int, throng_tracks_count(export->tracks));
    for (int i = 0; i < throng_tracks_count(export->tracks); i++)
        falls[i] = INT_MAX;
    ThrongSweep sweep = {.tracks = export->tracks};
    for (guint e = 0; export->scenario && e < export->scenario->events->len; e++) {
        const ThrongEvent *event = &g_array_index(export->scenario->events, ThrongEvent, e);
        double due = ceil(event->time_s * throng_tracks_clock(export->tracks).fps), least_m = INFINITY;
        if (event->type != THRONG_EVENT_CASUALTY || (event->trial != THRONG_NONE && event->trial != export->trial) ||
            due > export->last_frame)
            continue;
        int frame = (int)due, nearest = -1;
        throng_sweep_to(&sweep, frame);
        for (int i = 0; i < sweep.count; i++) {
            const ThrongTrack *track = &sweep.present[i];
            ThrongPoint at = track->at[frame - track->first_frame];
            bool stays = throng_track_last_frame(track) + 1 >= export->last_frame &&
                         throng_distance(at, track->at[track->count - 1]) < FALLEN_DRIFT_M;
            if (stays && falls[sweep.indices[i]] == INT_MAX && throng_distance(at, event->at) < least_m) {
                least_m = throng_distance(at, event->at);
                nearest = sweep.indices[i];
            }
        }
        if (nearest >= 0 && throng_export_site(export)->levels)
            nearest = throng_tracks_find(export->tracks,
                                         throng_tracks_peek(export->tracks, nearest).id % THRONG_PART_ID_STRIDE);
        if (nearest >= 0)
            falls[nearest] = frame;
    }
    throng_sweep_clear(&sweep);
    return falls;
}

/* Takes a track from the levels' sheet to the building, and returns the floor's height in each frame. */
static double *lift_track(const ThrongExport *export, const ThrongLevels *levels, ThrongTrack *track) {
    double *heights_m = g_new(double, track->count);
    for (int i = 0; i < track->count; i++) {
        ThrongLocation location = throng_levels_locate(levels, throng_add(track->at[i], export->shift.origin));
        track->at[i] = throng_subtract(location.at, export->shift.origin);
        heights_m[i] = location.z_m;
    }
    return heights_m;
}

static int add_crowd(ThrongGlb *glb, const ThrongExport *export) {
    int looks = MIN(export->shift.people, THRONG_FIGURE_LOOKS), first_mesh = throng_figure_add_people(glb, looks);
    g_autofree int *falls = find_falls(export);
    json_t *people = json_array(), *animation = json_pack("{ss s[] s[]}", "name", "crowd", "channels", "samplers");
    const ThrongLevels *levels = throng_export_site(export)->levels;
    for (int i = 0; i < throng_levels_people(levels, export->tracks); i++) {
        ThrongTrack track = throng_export_cut(export, throng_levels_whole_track(levels, export->tracks, i));
        if (track.count) {
            double heading = first_heading(export, &track);
            g_autofree double *heights_m = levels ? lift_track(export, levels, &track) : NULL;
            ThrongGltfPerson walker = {&track,
                                       throng_tracks_clock(export->tracks).fps,
                                       export->first_frame,
                                       export->last_frame,
                                       falls[i],
                                       heading,
                                       first_mesh + (int)json_array_size(people) % looks,
                                       heights_m};
            json_array_append_new(people, json_integer(throng_walker_add(glb, &walker, animation)));
        }
        throng_track_clear(&track);
    }
    throng_glb_add(glb, "animations", animation);
    return throng_glb_add(glb, "nodes", json_pack("{ss so}", "name", "crowd", "children", people));
}

bool throng_export_gltf(const ThrongExport *export, ThrongError *error) {
    if (!check_size(export, error))
        return false;
    g_auto(ThrongGlb) glb = throng_glb_new();
    int room = throng_room_add(&glb, export), crowd = add_crowd(&glb, export);
    ThrongShift shift = export->shift;
    throng_glb_add(&glb, "scenes",
                   json_pack("{s[ii] s{s[II] so}}", "nodes", room, crowd, "extras", "origin_m",
                             (json_int_t)shift.origin.x, (json_int_t)shift.origin.y, "start_s",
                             throng_json_number(shift.start_s, 3)));
    return throng_glb_write(&glb, export->output, error);
}
