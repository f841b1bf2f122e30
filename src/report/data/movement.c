#include "report/data/data.h"
#include "report/draw/layers.h"

enum {
    MOST_GATES = 12, /* on each side of the origin-destination table; the rest are summed */
    MOST_MEMBERS = 12,
};

static json_t *flow_data(const ThrongRun *run, const ThrongFlow *flow, int percent) {
    json_t *data = json_pack(
        "{si so ss sb si si so so so so so}", "id", flow->id, "colour",
        throng_data_colour(throng_flow_colour(flow->id)), "route", throng_words_route(run, flow).text, "closed",
        flow->closed, "source", flow->source, "sink", flow->sink, "share", throng_json_number(percent / 100.0, 2),
        "people", throng_json_number(flow->people, 2), "speed_m_s", throng_json_number(flow->speed_m_s, 3), "width_m",
        throng_json_number(flow->width_m, 2), "people_per_s", throng_json_number(flow->people_per_s, 3));
    return throng_data_during(data, flow->start_s, flow->end_s);
}

static json_t *conflict_data(const ThrongConflict *conflict) {
    json_t *data = json_pack("{s[ii] so so}", "flows", conflict->flows[0], conflict->flows[1], "at",
                             throng_json_point(conflict->at), "people", throng_json_number(conflict->people, 2));
    return throng_data_during(data, conflict->start_s, conflict->end_s);
}

/* The rows of the table of trips, or its columns: the gates, "Others" if there are too many, the people whom the
 * recording cut short, those whose end is unknown, and the total. */
typedef struct {
    int cut, unknown, all;
} Axis;

static Axis axis_of(int gates) {
    int cut = MIN(gates, MOST_GATES + 1);
    return (Axis){cut, cut + 1, cut + 2};
}

static int place_of(Axis axis, int id) {
    return id > 0 ? MIN(id - 1, MOST_GATES) : axis.unknown;
}

static json_t *axis_names(Axis axis, const char *word, const char *cut) {
    json_t *names = json_array();
    for (int id = 1; id <= axis.cut; id++)
        json_array_append_new(names, id > MOST_GATES ? json_string("Others") : json_sprintf("%s\u00a0%d", word, id));
    json_array_append_new(names, json_string(cut));
    json_array_append_new(names, json_string("Elsewhere"));
    json_array_append_new(names, json_string("All"));
    return names;
}

typedef double Table[MOST_GATES + 4][MOST_GATES + 4];

static void count_trips(const ThrongFlows *flows, Axis rows, Axis columns, Table people) {
    for (int source = 0; source <= flows->source_count; source++)
        for (int sink = 0; sink <= flows->sink_count; sink++)
            people[place_of(rows, source)][place_of(columns, sink)] +=
                flows->trips[source * (flows->sink_count + 1) + sink];
    for (int sink = 0; sink <= flows->sink_count; sink++) {
        people[rows.unknown][place_of(columns, sink)] -= flows->already_there[sink];
        people[rows.cut][place_of(columns, sink)] += flows->already_there[sink];
    }
    for (int source = 0; source <= flows->source_count; source++) {
        double only_still = flows->still_there[source] - (source ? 0 : flows->throughout);
        people[place_of(rows, source)][columns.unknown] -= only_still;
        people[place_of(rows, source)][columns.cut] += only_still;
    }
    people[rows.cut][columns.unknown] -= flows->throughout;
    people[rows.cut][columns.cut] += flows->throughout;
}

static json_t *trips_data(const ThrongFlows *flows) {
    if (!flows->trips || flows->source_count + flows->sink_count == 0)
        return json_null();
    Axis rows = axis_of(flows->source_count), columns = axis_of(flows->sink_count);
    Table people = {{0}};
    count_trips(flows, rows, columns, people);
    double most = 0;
    for (int row = 0; row < rows.all; row++) {
        for (int column = 0; column < columns.all; column++) {
            most = fmax(most, people[row][column]);
            people[row][columns.all] += people[row][column];
            people[rows.all][column] += people[row][column];
            people[rows.all][columns.all] += people[row][column];
        }
    }
    json_t *cells = json_array();
    for (int row = 0; row <= rows.all; row++)
        json_array_append_new(cells, throng_json_numbers(people[row], columns.all + 1, 1));
    return json_pack("{sb so so so so}", "from_tracks", flows->trips_from_tracks, "sources",
                     axis_names(rows, "In", "There at the start"), "sinks",
                     axis_names(columns, "Out", "There at the end"), "people", cells, "most",
                     throng_json_number(most, 1));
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
    int percents[THRONG_MOST_FLOWS + 1];
    throng_flows_percents(found, percents);
    for (int i = 0; i < found->flow_count; i++)
        json_array_append_new(flows, flow_data(run, &found->flows[i], percents[i + 1]));
    json_t *other =
        json_pack("{so sf}", "colour", throng_data_colour(throng_flow_colour(0)), "share", percents[0] / 100.0);
    for (int i = 0; i < MIN(found->conflict_count, THRONG_MOST_ROWS); i++)
        json_array_append_new(conflicts, conflict_data(&found->conflicts[i]));
    for (int i = 0; i < MIN(run->groups.count, THRONG_MOST_ROWS); i++)
        json_array_append_new(groups, group_data(&run->groups.groups[i], i + 1));
    return json_pack("{so so so so so}", "flows", throng_data_excerpt(flows, found->flow_count), "other_ways", other,
                     "conflicts", throng_data_excerpt(conflicts, found->conflict_count), "trips", trips_data(found),
                     "groups", throng_data_excerpt(groups, run->groups.count));
}
