#include "report/data/data.h"
#include "report/draw/layers.h"

enum {
    MOST_GATES = 12, /* on each side of the origin-destination table; the rest are summed */
    MOST_MEMBERS = 12,
};

static json_t *flow_data(const ThrongRun *run, const ThrongFlow *flow) {
    json_t *data =
        json_pack("{si so ss si si so so so so so}", "id", flow->id, "colour",
                  throng_data_colour(throng_flow_colour(flow)), "route", throng_words_route(run, flow).text, "source",
                  flow->source, "sink", flow->sink, "share", throng_json_number(flow->share, 4), "people",
                  throng_json_number(flow->people, 2), "speed_m_s", throng_json_number(flow->speed_m_s, 3), "width_m",
                  throng_json_number(flow->width_m, 2), "people_per_s", throng_json_number(flow->people_per_s, 3));
    return throng_data_during(data, flow->start_s, flow->end_s);
}

static json_t *conflict_data(const ThrongConflict *conflict) {
    json_t *data = json_pack("{s[ii] so so}", "flows", conflict->flows[0], conflict->flows[1], "at",
                             throng_json_point(conflict->at), "people", throng_json_number(conflict->people, 2));
    return throng_data_during(data, conflict->start_s, conflict->end_s);
}

/* The row or column of a gate: those with names, then "Others" if there are any, then "Unknown" for id 0. */
static int place_of(int id, int count) {
    return id > 0 ? MIN(id - 1, MOST_GATES) : MIN(count, MOST_GATES + 1);
}

static json_t *gate_names(const char *word, int count) {
    json_t *names = json_array();
    for (int id = 1; id <= MIN(count, MOST_GATES + 1); id++)
        json_array_append_new(names, id > MOST_GATES ? json_string("Others") : json_sprintf("%s\u00a0%d", word, id));
    json_array_append_new(names, json_string("Unknown"));
    json_array_append_new(names, json_string("All"));
    return names;
}

static json_t *trips_data(const ThrongFlows *flows) {
    if (!flows->trips || flows->source_count + flows->sink_count == 0)
        return json_null();
    double people[MOST_GATES + 3][MOST_GATES + 3] = {{0}}, most = 0;
    int last_row = place_of(0, flows->source_count) + 1, last_column = place_of(0, flows->sink_count) + 1;
    for (int source = 0; source <= flows->source_count; source++) {
        for (int sink = 0; sink <= flows->sink_count; sink++) {
            int row = place_of(source, flows->source_count), column = place_of(sink, flows->sink_count);
            double trips = flows->trips[source * (flows->sink_count + 1) + sink];
            most = fmax(most, people[row][column] += trips);
            people[row][last_column] += trips;
            people[last_row][column] += trips;
            people[last_row][last_column] += trips;
        }
    }
    json_t *rows = json_array();
    for (int row = 0; row <= last_row; row++)
        json_array_append_new(rows, throng_json_numbers(people[row], last_column + 1, 1));
    return json_pack("{sb so so so so}", "from_tracks", flows->trips_from_tracks, "sources",
                     gate_names("In", flows->source_count), "sinks", gate_names("Out", flows->sink_count), "people",
                     rows, "most", throng_json_number(most, 1));
}

static json_t *group_data(const ThrongGroup *group, int id) {
    json_t *members = json_array();
    for (int i = 0; i < MIN(group->size, MOST_MEMBERS); i++)
        json_array_append_new(members, json_integer(group->members[i]));
    json_t *data = json_pack("{si si so so so so}", "id", id, "size", group->size, "members", members, "speed_m_s",
                             throng_json_number(group->speed_m_s, 3), "spacing_m",
                             throng_json_number(group->spacing_m, 3), "formation", throng_json_text(group->formation));
    return throng_data_during(data, group->start_s, group->end_s);
}

json_t *throng_data_movement(const ThrongRun *run) {
    const ThrongFlows *found = &run->flows;
    json_t *flows = json_array(), *conflicts = json_array(), *groups = json_array();
    for (int i = 0; i < MIN(found->flow_count, THRONG_MOST_ROWS); i++)
        json_array_append_new(flows, flow_data(run, &found->flows[i]));
    for (int i = 0; i < MIN(found->conflict_count, THRONG_MOST_ROWS); i++)
        json_array_append_new(conflicts, conflict_data(&found->conflicts[i]));
    for (int i = 0; i < MIN(run->groups.count, THRONG_MOST_ROWS); i++)
        json_array_append_new(groups, group_data(&run->groups.groups[i], i + 1));
    return json_pack("{so so so so}", "flows", throng_data_excerpt(flows, found->flow_count), "conflicts",
                     throng_data_excerpt(conflicts, found->conflict_count), "trips", trips_data(found), "groups",
                     throng_data_excerpt(groups, run->groups.count));
}
