/* Demand from flows and counts, for crowds in which no one can be followed: patches of people at the start, and a
 * source and an exit across the ends of each open flow. */
#include "fit/scenario/demand.h"
#include "fit/scenario/floor.h"
#include "fit/scenario/free_speed.h"
#include "fit/scenario/marked_exits.h"
#include "fit/scenario/trodden.h"
#include "fit/validate/courses.h"

/* A cell is floor if its mean density is this share of that which people find round them. */
static const double FLOOR_SHARE = 0.08, FLOOR_GAP_M = 2;
static const double GATE_DEPTH_M = 1.2;
/* The crowd at the start is the mean over this long, in squares that usually hold so many people. */
static const double START_S = 1, PATCH_PEOPLE = 8, NARROWEST_PATCH_M = 2, WIDEST_PATCH_M = 4;
/* A sliver of floor could not take the people that demand.scale adds, so its own go to the next square. */
static const double SMALLEST_PATCH_M2 = 0.7;
static const double LEAST_ROUTE_SHARE = 0.05, DENSEST_PER_M2 = 7;
/* Arrivals are counted between these shares of a flow's length. */
static const double ENTRY_FROM = 0.1, ENTRY_TO = 0.3;

typedef struct {
    const ThrongField *field;
    const ThrongFlows *flows;
    ThrongScenario *scenario;
    ThrongCourses *courses;
    GArray *parcels;
    int first_slice, end_slice; /* of the period */
    double *density;            /* the mean over the period, by cell */
    int sources[THRONG_MOST_FLOWS], exits[THRONG_MOST_FLOWS];
} Demand;

static const ThrongParcel *parcel_of(const Demand *demand, guint index) {
    return &g_array_index(demand->parcels, ThrongParcel, index);
}

static ThrongGuide *guide_of(const Demand *demand, int flow) {
    return &g_array_index(demand->scenario->guides, ThrongGuide, flow);
}

/* Returns the density that people find round them. */
static double map_density(Demand *demand) {
    const ThrongGrid *grid = &demand->field->grid;
    double observed = 0, sum = 0, squares = 0;
    for (int slice = demand->first_slice; slice < demand->end_slice; slice++) {
        observed += throng_field_parcels(demand->field, slice, demand->parcels);
        for (guint i = 0; i < demand->parcels->len; i++)
            demand->density[MAX(throng_grid_cell(grid, parcel_of(demand, i)->at), 0)] += parcel_of(demand, i)->people;
    }
    for (int cell = 0; cell < throng_grid_size(grid); cell++) {
        demand->density[cell] /= observed * throng_square(grid->cell_m);
        sum += demand->density[cell];
        squares += throng_square(demand->density[cell]);
    }
    return squares / sum;
}

/* The way into the flow from one of its ends. */
static ThrongPoint inwards_of(const ThrongGuide *guide, bool last) {
    ThrongPoints path = guide->path;
    ThrongPoint end = path.points[last ? path.count - 1 : 0], inner = end;
    for (int i = 1; i < path.count && throng_distance(inner, end) < 2 * GATE_DEPTH_M; i++)
        inner = path.points[last ? path.count - 1 - i : i];
    double angle = atan2(inner.y - end.y, inner.x - end.x);
    return (ThrongPoint){cos(angle), sin(angle)};
}

/* The rectangle, as wide as the flow, that reaches `depth_m` into it from just beyond one of its ends. */
static void end_of(const ThrongGuide *guide, bool last, double depth_m, ThrongPoint corners[4]) {
    ThrongPoint end = guide->path.points[last ? guide->path.count - 1 : 0], inwards = inwards_of(guide, last);
    throng_rectangle(throng_add(end, throng_scale(inwards, (depth_m - GATE_DEPTH_M) / 2)), inwards, depth_m,
                     guide->width_m, corners);
}

/* Where the edge of the view cuts a flow aslant, its full width goes on to its gate, which would else be a bottleneck.
 */
static char *trace_floor(const Demand *demand, double usual_density) {
    const ThrongGrid *grid = &demand->field->grid;
    g_autofree int *used = g_new(int, throng_grid_size(grid));
    for (int cell = 0; cell < throng_grid_size(grid); cell++)
        used[cell] = demand->density[cell] > FLOOR_SHARE * usual_density;
    for (int flow = 0; flow < demand->flows->flow_count; flow++) {
        const ThrongGuide *guide = guide_of(demand, flow);
        throng_trodden_add(grid, guide->path, used);
        for (int last = 0; last < 2 && !guide->closed; last++) {
            ThrongPoint corners[4];
            end_of(guide, last, GATE_DEPTH_M + guide->width_m, corners);
            for (int cell = 0; cell < throng_grid_size(grid); cell++)
                used[cell] |= throng_polygon_contains((ThrongPoints){corners, 4}, throng_grid_centre(grid, cell));
        }
    }
    return throng_trodden_area(grid, used, FLOOR_GAP_M);
}

static void take_marked_exits(Demand *demand, const ThrongFloor *floor) {
    ThrongDeparture departures[THRONG_MOST_FLOWS];
    int count = 0;
    for (int flow = 0; flow < demand->flows->flow_count; flow++) {
        const ThrongGuide *guide = guide_of(demand, flow);
        if (!guide->closed)
            departures[count++] = (ThrongDeparture){guide->path.points[guide->path.count - 1],
                                                    throng_scale(inwards_of(guide, true), -1), &demand->exits[flow]};
    }
    g_array_unref(throng_marked_exits_add(demand->scenario, floor, departures, count));
}

/* Flows that the run gives one source, or one sink, share it here too. */
static void add_gates(Demand *demand, const ThrongFloor *floor, bool exits) {
    const ThrongFlow *flows = demand->flows->flows;
    int *gates = exits ? demand->exits : demand->sources, count = demand->flows->flow_count;
    for (int i = 0; i < count; i++)
        gates[i] = THRONG_NONE;
    if (exits)
        take_marked_exits(demand, floor);
    for (int i = 0; i < count; i++) {
        if (flows[i].closed || gates[i] != THRONG_NONE)
            continue;
        g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
        int id = exits ? flows[i].sink : flows[i].source;
        for (int k = i; k < count; k++) {
            if (k == i || (gates[k] == THRONG_NONE && id && id == (exits ? flows[k].sink : flows[k].source))) {
                ThrongPoint rectangle[4];
                end_of(guide_of(demand, k), exits, GATE_DEPTH_M, rectangle);
                g_array_append_vals(corners, rectangle, 4);
                gates[k] = (int)(exits ? demand->scenario->exits : demand->scenario->sources)->len;
            }
        }
        ThrongPoints polygon =
            throng_floor_gate(floor, (ThrongPoints){(ThrongPoint *)corners->data, (int)corners->len});
        (exits ? throng_scenario_add_exit : throng_scenario_add_source)(demand->scenario, polygon);
    }
}

/* The entry of a flow, in one slice. */
typedef struct {
    double people;  /* who have not yet passed it; those within it count in part */
    double passing; /* people a second */
} Entry;

/* False, and changes nothing, if the slice was not observed. */
static bool measure_entries(Demand *demand, int slice, Entry *entries) {
    if (!throng_field_parcels(demand->field, slice, demand->parcels))
        return false;
    memset(entries, 0, THRONG_MOST_FLOWS * sizeof *entries);
    for (guint i = 0; i < demand->parcels->len; i++) {
        const ThrongParcel *parcel = parcel_of(demand, i);
        double progress = 0;
        int flow = throng_courses_match(demand->courses, parcel, &progress);
        if (flow == THRONG_NONE || progress >= ENTRY_TO)
            continue;
        entries[flow].people += parcel->people * fmin((ENTRY_TO - progress) / (ENTRY_TO - ENTRY_FROM), 1);
        if (progress > ENTRY_FROM && !isnan(parcel->vx))
            entries[flow].passing += parcel->people * hypotf(parcel->vx, parcel->vy);
    }
    for (int flow = 0; flow < demand->flows->flow_count; flow++)
        entries[flow].passing /= (ENTRY_TO - ENTRY_FROM) * throng_path_length(guide_of(demand, flow)->path);
    return true;
}

/* Whoever arrives either passes the entry or adds to those before it. That holds in a surge too, whose people have
 * not yet reached the rest of the flow. An unobserved slice takes after the one before it. */
static void add_arrivals(Demand *demand, double interval_s) {
    ThrongScenario *scenario = demand->scenario;
    const ThrongField *field = demand->field;
    Entry entries[THRONG_MOST_FLOWS] = {{0}};
    double before[THRONG_MOST_FLOWS] = {0}, due[THRONG_MOST_FLOWS] = {0};
    bool has_begun = false;
    for (int slice = demand->first_slice; slice < demand->end_slice; slice++) {
        bool observed = measure_entries(demand, slice, entries);
        for (int i = 0; i < demand->flows->flow_count; i++) {
            int source = demand->sources[i];
            due[i] += entries[i].passing * field->slice_s + (has_begun ? entries[i].people - before[i] : 0);
            before[i] = entries[i].people;
            if (source == THRONG_NONE || !(due[i] >= 0.5 && due[i] < 1e6))
                continue;
            int whole = (int)round(due[i]);
            due[i] -= whole;
            throng_routes_add(g_array_index(scenario->sources, ThrongSource, source).routes,
                              (ThrongRoute){.exit = demand->exits[i], .flow = i, .share = whole});
            throng_demand_arrive(scenario, source, throng_field_time(field, slice) - scenario->origin.start_s,
                                 interval_s, whole);
        }
        has_begun |= observed;
    }
    for (guint i = 0; i < scenario->sources->len; i++)
        throng_routes_settle(g_array_index(scenario->sources, ThrongSource, i).routes, 0);
}

/* Gives each patch its routes, with people for shares. Returns over how many slices they are summed. */
static int gather_patches(Demand *demand, const ThrongFloor *floor, const ThrongGrid *patches, GPtrArray *routes) {
    int observed = 0;
    for (int slice = demand->first_slice; slice < demand->end_slice && observed * demand->field->slice_s < START_S;
         slice++) {
        observed += throng_field_parcels(demand->field, slice, demand->parcels);
        for (guint i = 0; i < demand->parcels->len; i++) {
            const ThrongParcel *parcel = parcel_of(demand, i);
            double progress = 0;
            int flow = throng_courses_match(demand->courses, parcel, &progress);
            int patch = throng_grid_cell(patches, throng_floor_nearest(floor, parcel->at));
            if (patch >= 0)
                throng_routes_add(routes->pdata[patch],
                                  (ThrongRoute){.exit = flow == THRONG_NONE ? flow : demand->exits[flow],
                                                .flow = flow,
                                                .share = parcel->people});
        }
    }
    return observed;
}

static void add_crowds(Demand *demand, const ThrongFloor *floor, double usual_density) {
    double patch_m = CLAMP(round(sqrt(PATCH_PEOPLE / usual_density)), NARROWEST_PATCH_M, WIDEST_PATCH_M);
    const ThrongGrid *grid = &demand->field->grid;
    ThrongPoint size = throng_scale((ThrongPoint){grid->columns, grid->rows}, grid->cell_m);
    ThrongGrid patches = throng_grid_covering(grid->origin, throng_add(grid->origin, size), MAX(patch_m, grid->cell_m));
    g_autoptr(GPtrArray) routes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int patch = 0; patch < throng_grid_size(&patches); patch++)
        g_ptr_array_add(routes, throng_routes_new());
    int slices = gather_patches(demand, floor, &patches, routes);
    double due = 0; /* what rounding, or a patch that is full, leaves to the next */
    for (int patch = 0; patch < throng_grid_size(&patches); patch++) {
        GArray *own = routes->pdata[patch];
        for (guint i = 0; i < own->len; i++)
            due += g_array_index(own, ThrongRoute, i).share / slices;
        if (!own->len || due < 0.5)
            continue;
        ThrongPoint corners[4];
        throng_rectangle(throng_grid_centre(&patches, patch), (ThrongPoint){1, 0}, patches.cell_m, patches.cell_m,
                         corners);
        double floor_m2 = throng_floor_within(floor, (ThrongPoints){corners, 4});
        int count = (int)MIN(round(due), DENSEST_PER_M2 * floor_m2);
        if (floor_m2 < SMALLEST_PATCH_M2 || !count)
            continue;
        throng_routes_settle(own, LEAST_ROUTE_SHARE);
        ThrongCrowd crowd = {.polygon = throng_points_copy(corners, 4), .count = count, .routes = g_array_ref(own)};
        g_array_append_val(demand->scenario->crowds, crowd);
        due -= count;
    }
    if (due >= 1)
        throng_scenario_note(demand->scenario,
                             "%.0f of the people counted at the start do not fit on the floor at %.0f a "
                             "square metre, and were left out; check the scale and the counts.",
                             due, DENSEST_PER_M2);
}

/* A person's density is the period's mean in their cell. */
static void sum_sections(Demand *demand, ThrongSection (*sections)[THRONG_SECTIONS]) {
    for (int slice = demand->first_slice; slice < demand->end_slice; slice++) {
        throng_field_parcels(demand->field, slice, demand->parcels);
        for (guint i = 0; i < demand->parcels->len; i++) {
            const ThrongParcel *parcel = parcel_of(demand, i);
            double progress = 0;
            int flow = throng_courses_match(demand->courses, parcel, &progress);
            if (flow == THRONG_NONE || isnan(parcel->vx))
                continue;
            ThrongSection *section = &sections[flow][MIN((int)(progress * THRONG_SECTIONS), THRONG_SECTIONS - 1)];
            section->people += parcel->people;
            section->density += parcel->people * demand->density[throng_grid_cell(&demand->field->grid, parcel->at)];
            section->speed += parcel->people * hypotf(parcel->vx, parcel->vy);
        }
    }
}

static void find_speeds(Demand *demand) {
    ThrongSection sections[THRONG_MOST_FLOWS][THRONG_SECTIONS] = {{{0}}};
    sum_sections(demand, sections);
    double sum = 0, shares = 0;
    for (int flow = 0; flow < demand->flows->flow_count; flow++) {
        ThrongGuide *guide = guide_of(demand, flow);
        if (!(guide->observed_speed_m_s > 0 && guide->share > 0))
            continue;
        guide->speeds = throng_speeds_around(throng_free_speed(sections[flow], guide->observed_speed_m_s));
        if (flow == 0)
            throng_close_ranks(demand->scenario, sections[flow], guide->observed_speed_m_s);
        sum += guide->share * guide->speeds.mean;
        shares += guide->share;
    }
    demand->scenario->speeds = throng_speeds_around(shares > 0 ? sum / shares : THRONG_FREE_SPEED_M_S);
    demand->scenario->origin.speed = shares > 0 ? "density_corrected" : "assumed";
}

static int slice_at(const ThrongField *field, double time_s) {
    return (int)CLAMP(ceil((time_s - field->start_s) / field->slice_s - 0.5), 0, throng_field_slices(field));
}

bool throng_demand_from_flows(const ThrongRun *run, ThrongScenarioSettings settings, ThrongScenario *scenario,
                              ThrongError *error) {
    const ThrongField *field = run->field;
    g_autoptr(ThrongCourses) courses = throng_courses_new(&field->grid, scenario->guides);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autofree double *density = g_new0(double, throng_grid_size(&field->grid));
    Demand demand = {.field = field,
                     .flows = &run->flows,
                     .scenario = scenario,
                     .courses = courses,
                     .parcels = parcels,
                     .first_slice = slice_at(field, scenario->origin.start_s),
                     .end_slice = slice_at(field, scenario->origin.end_s),
                     .density = density};
    double usual_density = map_density(&demand);
    if (!(usual_density > 0))
        return throng_fail(error, "has no one in that period; choose another with --start and --end");
    if (!scenario->site.walkable_wkt)
        scenario->site.walkable_wkt = trace_floor(&demand, usual_density);
    g_autoptr(ThrongFloor) floor = throng_floor_new(scenario->site.walkable_wkt, THRONG_CLEARANCE_M);
    add_gates(&demand, floor, false);
    add_gates(&demand, floor, true);
    add_arrivals(&demand, settings.interval_s);
    add_crowds(&demand, floor, usual_density);
    find_speeds(&demand);
    throng_scenario_note(
        scenario, "People were not followed singly, so starts are given by patch, group sizes are "
                  "unknown, and desired speeds are the flows' own, corrected for density, with an assumed spread.");
    return throng_field_check(field, error);
}
