/* A run or a scenario as GeoJSON features, each with a "role". Coordinates are our metres, not degrees. */
#include "formats/json.h"
#include "formats/simulators/export.h"

typedef struct {
    FILE *file;
    int count;
} Features;

/* Takes over both values. `more` holds further properties, or is NULL. */
static void add(Features *features, const char *role, const char *name, const char *type, json_t *coordinates,
                json_t *more) {
    json_t *properties = json_pack("{ss so}", "role", role, "name", throng_json_text(name));
    json_object_update_new(properties, more);
    fputs(features->count++ ? ",\n" : "\n", features->file);
    throng_json_put(features->file,
                    json_pack("{ss so s{ss so}}", "type", "Feature", "properties", properties, "geometry", "type", type,
                              "coordinates", coordinates),
                    "");
}

static void add_shape(Features *features, const char *role, const char *name, const ThrongShape *polygon,
                      json_t *more) {
    g_autoptr(GArray) rings = throng_shape_rings(polygon);
    json_t *coordinates = json_array();
    for (guint i = 0; i < rings->len; i++)
        json_array_append_new(coordinates, throng_json_ring(g_array_index(rings, ThrongPoints, i)));
    add(features, role, name, "Polygon", coordinates, more);
}

static void add_area(Features *features, const char *role, const char *name, ThrongPoints polygon, json_t *more) {
    g_autoptr(ThrongShape) shape = throng_shape_polygon(polygon);
    add_shape(features, role, name, shape, more);
}

static void add_line(Features *features, const char *role, const char *name, ThrongPoint from, ThrongPoint to) {
    add(features, role, name, "LineString", throng_json_points((ThrongPoints){(ThrongPoint[]){from, to}, 2}), NULL);
}

static void add_flow(Features *features, const ThrongGuide *flow) {
    add(features, "flow", flow->name, "LineString",
        flow->closed ? throng_json_ring(flow->path) : throng_json_points(flow->path),
        json_pack("{so so so}", "width_m", throng_json_number(flow->width_m, 2), "share",
                  throng_json_number(flow->share, 3), "speed_m_s",
                  throng_json_number(flow->observed_speed_m_s > 0 ? flow->observed_speed_m_s : NAN, 3)));
}

static void add_site(Features *features, const ThrongSite *site) {
    g_autoptr(ThrongShape) floor = site->walkable_wkt ? throng_shape_read(site->walkable_wkt) : NULL;
    for (int i = 0; floor && i < GEOSGetNumGeometries_r(throng_geos(), floor); i++)
        add_shape(features, "walkable", NULL, GEOSGetGeometryN_r(throng_geos(), floor, i), NULL);
    for (int i = 0; i < site->line_count; i++)
        add_line(features, "line", site->lines[i].name, site->lines[i].from, site->lines[i].to);
    for (int i = 0; i < site->zone_count; i++)
        add_area(features, "zone", site->zones[i].name, site->zones[i].polygon, NULL);
}

static void add_places(Features *features, const ThrongScenario *scenario) {
    add_site(features, &scenario->site);
    for (guint i = 0; i < scenario->exits->len; i++) {
        const ThrongZone *exit = &g_array_index(scenario->exits, ThrongZone, i);
        add_area(features, "exit", exit->name, exit->polygon, NULL);
    }
    for (guint i = 0; i < scenario->doors->len; i++) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, i);
        add_line(features, "door", door->name, door->from, door->to);
    }
    for (guint i = 0; i < scenario->guides->len; i++)
        add_flow(features, &g_array_index(scenario->guides, ThrongGuide, i));
}

static void add_demand(Features *features, const ThrongScenario *scenario) {
    for (guint i = 0; i < scenario->sources->len; i++) {
        const ThrongSource *source = &g_array_index(scenario->sources, ThrongSource, i);
        add_area(features, "source", source->name, source->polygon,
                 json_pack("{si}", "people", throng_source_people(source)));
    }
    for (guint i = 0; i < scenario->crowds->len; i++) {
        const ThrongCrowd *crowd = &g_array_index(scenario->crowds, ThrongCrowd, i);
        add_area(features, "crowd", NULL, crowd->polygon, json_pack("{si}", "people", crowd->count));
    }
    for (guint i = 0; i < scenario->people->len; i++) {
        const ThrongPerson *person = &g_array_index(scenario->people, ThrongPerson, i);
        add(features, "person", NULL, "Point", throng_json_point(person->at),
            json_pack("{si so}", "person", person->id, "start_s", throng_json_number(person->start_s, 3)));
    }
}

static void add_run(Features *features, const ThrongExport *export) {
    const ThrongRun *run = export->run;
    add_site(features, &run->site);
    for (int i = 0; i < run->site.exit_count; i++)
        add_area(features, "exit", run->site.exits[i].name, run->site.exits[i].polygon, NULL);
    for (int i = 0; i < run->flows.flow_count; i++) {
        const ThrongFlow *flow = &run->flows.flows[i];
        g_autofree char *name = g_strdup_printf("flow %d", flow->id);
        add_flow(features, &(ThrongGuide){.name = name,
                                          .path = flow->path,
                                          .closed = flow->closed,
                                          .width_m = flow->width_m,
                                          .share = flow->share,
                                          .observed_speed_m_s = flow->speed_m_s});
    }
    for (int i = 0; i < throng_tracks_count(export->tracks); i++) {
        ThrongTrack track = throng_export_track(export, i);
        ThrongClock clock = throng_tracks_clock(export->tracks);
        if (track.count > 1)
            add(features, "track", NULL, "LineString", throng_json_points((ThrongPoints){track.at, track.count}),
                json_pack("{si so so}", "person", track.id, "start_s",
                          throng_json_number(throng_clock_time(clock, track.first_frame), 3), "end_s",
                          throng_json_number(throng_clock_time(clock, throng_track_last_frame(&track)), 3)));
        throng_track_clear(&track);
    }
}

bool throng_export_geojson(const ThrongExport *export, ThrongError *error) {
    Features features = {.file = throng_output_open(export->output, NULL, error)};
    if (!features.file)
        return false;
    fputs("{\"type\": \"FeatureCollection\", \"features\": [", features.file);
    if (export->run) {
        add_run(&features, export);
    } else {
        add_places(&features, export->scenario);
        add_demand(&features, export->scenario);
    }
    fputs("\n]}\n", features.file);
    throng_export_note(
        export, "Its %d features are in metres, not degrees: give the layer a metric coordinate system in a GIS.",
        features.count);
    return throng_output_close(export->output, NULL, features.file, error);
}
