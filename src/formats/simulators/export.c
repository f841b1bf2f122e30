#include "formats/simulators/export.h"

#include "core/limits.h"
#include "formats/scenario/scenario_file.h"

/* Single precision still resolves a tenth of a millimetre this far out. */
static const double NEAR_M = 1000;
static const double SLIVER_M2 = 1e-6;

const ThrongSetting throng_export_settings[] = {
    THRONG_NUMBER(ThrongExportSettings, radius_m, 0.15, 0.05, 0.4,
                  "of a body in another simulator. Larger bodies move more observed starts, and jam in narrow doors"),
    THRONG_WHOLE(ThrongExportSettings, trial, 1, 1, 1000, "which of a scenario's trials is played, by its place"),
    {0},
};

static bool write_scenario(const ThrongExport *export, ThrongError *error) {
    return throng_scenario_write(export->scenario, export->output, error);
}

static const ThrongExportKind KINDS[] = {
    {"scenario", write_scenario, THRONG_NEEDS_SCENARIO, THRONG_ORIGIN_KEPT, false, .next = NULL},
    {"jupedsim", throng_export_jupedsim, THRONG_NEEDS_ROSTER, THRONG_ORIGIN_KEPT, true,
     .next = "In the folder: python run.py, then throng analyze trajectories.sqlite -o RUN"},
    {"vadere", throng_export_vadere, THRONG_NEEDS_ROSTER, THRONG_ORIGIN_CORNER, true,
     .next = "Open vadere.project in Vadere and run it; then throng analyze output/*/postvis.traj -o RUN"},
    {"menge", throng_export_menge, THRONG_NEEDS_ROSTER, THRONG_ORIGIN_NEAR, true,
     .next = "In the folder: menge -p project.xml, then throng analyze trajectories.scb -o RUN"},
    {"umans", throng_export_umans, THRONG_NEEDS_ROSTER, THRONG_ORIGIN_NEAR, true,
     .next =
         "Run simulation.xml in UMANS with an empty output folder inside this one; then throng analyze FOLDER -o RUN"},
    {"crowdmp", throng_export_crowdmp, THRONG_NEEDS_TRACKS, THRONG_ORIGIN_MIDDLE, true,
     .next = "Put the folder, under the same name, in the project's own folder, and load its config.xml."},
    {"sqlite", throng_export_sqlite, THRONG_NEEDS_TRACKS, THRONG_ORIGIN_KEPT, false, .next = NULL},
    {"geojson", throng_export_geojson, THRONG_NEEDS_NOTHING, THRONG_ORIGIN_KEPT, false, .next = NULL},
    {"gltf", throng_export_gltf, THRONG_NEEDS_TRACKS, THRONG_ORIGIN_NEAR, false,
     .next = "Import it as a glTF binary (.glb), and play its animation \"crowd\".",
     .most_people = THRONG_MOST_GLTF_PEOPLE},
    {0},
};

const ThrongExportKind *throng_export_kind(const char *name, ThrongError *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const ThrongExportKind *kind = KINDS; kind->name; kind++) {
        if (!g_ascii_strcasecmp(kind->name, name))
            return kind;
        g_string_append_printf(names, "%s%s", !names->len ? "" : kind[1].name ? ", " : " or ", kind->name);
    }
    throng_misuse(error, "--to cannot be \"%s\"; give %s", name, names->str);
    return NULL;
}

ThrongShift throng_export_shift(const ThrongExportKind *kind, ThrongPoint low, ThrongPoint high) {
    ThrongPoint origin = {0, 0}, middle = throng_between(low, high, 0.5);
    if (kind->origin == THRONG_ORIGIN_CORNER)
        origin = (ThrongPoint){low.x - THRONG_VADERE_BORDER_M, low.y - THRONG_VADERE_BORDER_M};
    else if (kind->origin == THRONG_ORIGIN_MIDDLE ||
             (kind->origin == THRONG_ORIGIN_NEAR && throng_length(middle) > NEAR_M))
        origin = (ThrongPoint){round(middle.x), round(middle.y)};
    return (ThrongShift){.known = true,
                         .origin = origin,
                         .low = throng_subtract(low, origin),
                         .high = throng_subtract(high, origin),
                         .has_walls = true};
}

void throng_export_note(const ThrongExport *export, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(export->notes, g_strdup_vprintf(format, values));
    va_end(values);
}

ThrongTrack throng_export_track(const ThrongExport *export, int index) {
    return throng_export_cut(export, throng_tracks_load(export->tracks, index));
}

ThrongTrack throng_export_cut(const ThrongExport *export, ThrongTrack track) {
    int first = MAX(track.first_frame, export->first_frame),
        last = MIN(throng_track_last_frame(&track), export->last_frame);
    track.count = MAX(last - first + 1, 0);
    for (int i = 0; i < track.count; i++)
        track.at[i] = throng_subtract(track.at[i + first - track.first_frame], export->shift.origin);
    track.first_frame = first;
    return track;
}

ThrongSpeeds throng_roster_speeds(const ThrongRoster *roster) {
    ThrongSpeeds speeds = {.least = INFINITY};
    double squares = 0, count = roster->entrants->len;
    for (guint i = 0; i < roster->entrants->len; i++) {
        double speed = g_array_index(roster->entrants, ThrongEntrant, i).speed_m_s;
        speeds = (ThrongSpeeds){
            .mean = speeds.mean + speed / count, .least = MIN(speeds.least, speed), .most = MAX(speeds.most, speed)};
        squares += speed * speed / count;
    }
    speeds.sd = sqrt(MAX(squares - speeds.mean * speeds.mean, 0));
    return speeds;
}

/* A polygon with a hole is cut in two through that hole, until no piece has one. */
static void add_solids(const ThrongShape *shape, GArray *solids) {
    GEOSContextHandle_t geos = throng_geos();
    for (int i = 0; shape && i < GEOSGetNumGeometries_r(geos, shape); i++) {
        const ThrongShape *part = GEOSGetGeometryN_r(geos, shape, i);
        if (throng_shape_area(part) < SLIVER_M2)
            continue;
        if (!GEOSGetNumInteriorRings_r(geos, part)) {
            ThrongPoints outline = throng_shape_outline(part);
            g_array_append_val(solids, outline);
            continue;
        }
        ThrongPoint low, high, hole_low, hole_high;
        throng_shape_extent(part, &low, &high);
        throng_shape_extent(GEOSGetInteriorRingN_r(geos, part, 0), &hole_low, &hole_high);
        double cuts[] = {low.x - 1, (hole_low.x + hole_high.x) / 2, high.x + 1};
        for (int side = 0; side < 2; side++) {
            g_autoptr(ThrongShape) half =
                GEOSGeom_createRectangle_r(geos, cuts[side], low.y - 1, cuts[side + 1], high.y + 1);
            throng_shape_replace(&half, GEOSIntersection_r(geos, part, half));
            add_solids(half, solids);
        }
    }
}

GArray *throng_roster_solids(const ThrongRoster *roster, double margin_m) {
    ThrongPoint low, high;
    throng_shape_extent(roster->floor, &low, &high);
    g_autoptr(ThrongShape) solid = GEOSGeom_createRectangle_r(throng_geos(), low.x - margin_m, low.y - margin_m,
                                                              high.x + margin_m, high.y + margin_m);
    throng_shape_replace(&solid, GEOSDifference_r(throng_geos(), solid, roster->floor));
    GArray *solids = throng_rings_new();
    add_solids(solid, solids);
    return solids;
}

void throng_roster_clear(ThrongRoster *roster) {
    for (guint i = 0; roster->entrants && i < roster->entrants->len; i++)
        g_array_unref(g_array_index(roster->entrants, ThrongEntrant, i).via);
    g_clear_pointer(&roster->entrants, g_array_unref);
    g_clear_pointer(&roster->exits, g_array_unref);
    g_clear_pointer(&roster->floor, throng_shape_free);
}
