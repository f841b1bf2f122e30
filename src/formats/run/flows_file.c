#include "formats/run/flows_file.h"

#include "formats/json.h"
#include "formats/table/number.h"

static json_t *id_json(int id) {
    return id ? json_integer(id) : json_null();
}

/* Where the ground shows in the picture; null without one. */
static json_t *pixel_json(const ThrongRun *run, ThrongPoint ground) {
    return run->input.is_video ? throng_json_pixel(&run->camera, ground, 0) : json_null();
}

static json_t *pixels_json(const ThrongRun *run, ThrongPoints ground) {
    if (!run->input.is_video)
        return json_null();
    json_t *list = json_array();
    for (int i = 0; i < ground.count; i++) {
        json_t *px = pixel_json(run, ground.points[i]);
        if (!json_is_null(px))
            json_array_append_new(list, px);
    }
    return list;
}

static json_t *flow_json(const ThrongRun *run, const ThrongFlow *flow) {
    return json_pack("{si so so so so so so so sb so so so so}", "id", flow->id, "people",
                     throng_json_number(flow->people, 2), "share", throng_json_number(flow->share, 4), "speed_m_s",
                     throng_json_number(flow->speed_m_s, 3), "width_m", throng_json_number(flow->width_m, 2),
                     "people_per_s", throng_json_number(flow->people_per_s, 3), "start_s",
                     throng_json_number(flow->start_s, 2), "end_s", throng_json_number(flow->end_s, 2), "closed",
                     flow->closed, "source", id_json(flow->source), "sink", id_json(flow->sink), "path_m",
                     throng_json_points(flow->path), "path_px", pixels_json(run, flow->path));
}

static json_t *exit_json(const ThrongSite *site, ThrongPoint at) {
    int exit = throng_site_exit_near(site, at);
    return throng_json_text(exit < 0 ? NULL : site->exits[exit].name);
}

static json_t *gates_json(const ThrongRun *run, const ThrongGate *gates, int count) {
    json_t *list = json_array();
    for (const ThrongGate *gate = gates; count-- > 0; gate++)
        json_array_append_new(
            list, json_pack("{si so so so so so}", "id", gate->id, "exit", exit_json(&run->site, gate->at), "people",
                            throng_json_number(gate->people, 1), "at_m", throng_json_point(gate->at), "at_px",
                            pixel_json(run, gate->at), "outline_m", throng_json_points(gate->outline)));
    return list;
}

static json_t *conflict_json(const ThrongRun *run, const ThrongConflict *conflict) {
    return json_pack("{s[oo] so so so so so}", "flows", id_json(conflict->flows[0]), id_json(conflict->flows[1]),
                     "at_m", throng_json_point(conflict->at), "at_px", pixel_json(run, conflict->at), "start_s",
                     throng_json_number(conflict->start_s, 2), "end_s", throng_json_number(conflict->end_s, 2),
                     "people", throng_json_number(conflict->people, 1));
}

static double trips_between(const ThrongFlows *flows, int source, int sink) {
    return flows->trips[source * (flows->sink_count + 1) + sink];
}

static json_t *trips_json(const ThrongFlows *flows) {
    json_t *list = json_array();
    for (int source = 0; source <= flows->source_count; source++)
        for (int sink = 0; sink <= flows->sink_count; sink++)
            if (trips_between(flows, source, sink) > 0)
                json_array_append_new(list,
                                      json_pack("{so so so}", "source", id_json(source), "sink", id_json(sink),
                                                "people", throng_json_number(trips_between(flows, source, sink), 1)));
    return list;
}

bool throng_flows_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    const ThrongFlows *found = &run->flows;
    if (!found->trips)
        return true;
    json_t *flows = json_array(), *conflicts = json_array();
    for (int i = 0; i < found->flow_count; i++)
        json_array_append_new(flows, flow_json(run, &found->flows[i]));
    for (int i = 0; i < found->conflict_count; i++)
        json_array_append_new(conflicts, conflict_json(run, &found->conflicts[i]));
    json_t *all =
        json_pack("{so ss ss so so so so so so}", "scale", throng_json_scale(&run->camera), "paths_from",
                  found->from_tracks ? "trajectories" : "particles", "trips_from",
                  found->trips_from_tracks ? "trajectories" : "flows", "flows", flows, "other_share",
                  throng_json_number(throng_flows_other_share(found), 4), "sources",
                  gates_json(run, found->sources, found->source_count), "sinks",
                  gates_json(run, found->sinks, found->sink_count), "conflicts", conflicts, "trips", trips_json(found));
    return throng_json_write(output, THRONG_FLOWS_FILE, all, error);
}

bool throng_trips_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    const ThrongFlows *flows = &run->flows;
    if (!flows->source_count)
        return true;
    FILE *file = throng_output_open(output, "trips.csv", error);
    if (!file)
        return false;
    fputs("source,sink,people\n", file);
    for (int source = 0; source <= flows->source_count; source++) {
        for (int sink = 0; sink <= flows->sink_count; sink++) {
            if (!(trips_between(flows, source, sink) > 0))
                continue;
            throng_number_write(file, source ? source : NAN, 0, ',');
            throng_number_write(file, sink ? sink : NAN, 0, ',');
            throng_number_write(file, trips_between(flows, source, sink), flows->trips_from_tracks ? 0 : 1, '\n');
        }
    }
    return throng_output_close(output, "trips.csv", file, error);
}
