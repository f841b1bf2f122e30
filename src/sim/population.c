#include "sim/population.h"

#include "sim/distribution.h"
#include "sim/room.h"
#include "sim/routing/floors.h"

/* Weidmann's. */
static const ThrongSpeeds USUAL_SPEEDS = {.mean = 1.34, .sd = 0.26};
static const double SLOWEST_M_S = 0.1;
/* Darts thrown at a crowd's floor readily find room at this share of the spacing of a square grid. */
static const double LOOSENESS = 0.72, WIDEST_SPACING_M = 0.5, TIGHTENING = 0.9, MOST_PER_M2 = 10;
static const double COPIES_WITHIN_S = 2, PARTY_SPREAD_M = 0.7, FURTHEST_OFF_FLOOR_M = 1;

enum {
    DARTS = 30
};

typedef struct {
    ThrongWorld *world;
    const ThrongScenario *scenario;
    ThrongRandom *random;
    ThrongRoom room;
    double owed; /* the fraction of a person that scaling has left over */
    int last_id, last_group;
    ThrongError *error;
} Census;

/* The people of one crowd or source, who share out its routes and the kinds. */
typedef struct {
    ThrongItinerary plan;
    const GArray *routes;
    ThrongSpeeds speeds;
    ThrongDelays delays;
    double route_turn, kind_turn;
} Cohort;

static const ThrongDistribution *or_else(const ThrongDistribution *first, const ThrongDistribution *second) {
    return first->mean > 0 || first->most > 0 ? first : second;
}

/* Steps of an irrational size round a circle fill it evenly, so that even a few people follow the shares closely. */
static double take_turn(double *turn, double step) {
    return *turn = fmod(*turn + step, 1);
}

static void draw_route(Cohort *cohort, ThrongItinerary *plan) {
    const GArray *routes = cohort->routes;
    if (!routes || !routes->len)
        return;
    const ThrongRoute *route = (const ThrongRoute *)routes->data, *last = route + routes->len - 1;
    double total = 0;
    for (guint i = 0; i < routes->len; i++)
        total += route[i].share;
    for (double left = total * take_turn(&cohort->route_turn, (sqrt(5) - 1) / 2); route < last && left >= route->share;)
        left -= route++->share;
    plan->exit = route->exit;
    plan->flow = route->flow;
    plan->laps = route->laps;
    plan->via = route->via && route->via->len ? route->via : NULL;
    plan->stays = route->exit == THRONG_NONE && route->flow == THRONG_NONE && !route->chooses_exit;
}

static int draw_kind(const ThrongScenario *scenario, Cohort *cohort) {
    double left = take_turn(&cohort->kind_turn, M_SQRT2 - 1);
    for (guint i = 0; i < scenario->kinds->len; i++) {
        left -= g_array_index(scenario->kinds, ThrongKind, i).share;
        if (left < 0)
            return (int)i + 1;
    }
    return 0;
}

static ThrongItinerary draw_plan(Census *census, Cohort *cohort) {
    const ThrongScenario *scenario = census->scenario;
    ThrongItinerary plan = cohort->plan;
    draw_route(cohort, &plan);
    plan.kind = plan.kind ? plan.kind : draw_kind(scenario, cohort);
    static const ThrongKind no_kind = {0};
    const ThrongKind *kind = plan.kind ? &g_array_index(scenario->kinds, ThrongKind, plan.kind - 1) : &no_kind;
    const ThrongSpeeds *speeds = or_else(&cohort->speeds, &kind->speeds);
    if (plan.flow != THRONG_NONE)
        speeds = or_else(speeds, &g_array_index(scenario->guides, ThrongGuide, plan.flow).speeds);
    speeds = or_else(speeds, or_else(&scenario->speeds, &USUAL_SPEEDS));
    const ThrongDemandSettings *demand = &census->world->settings.demand;
    double drawn = throng_distribution_draw(speeds, census->random);
    drawn += speeds->mean > 0 ? (demand->speed_spread - 1) * (drawn - speeds->mean) : 0;
    plan.speed_m_s = fmax(drawn, SLOWEST_M_S) * demand->speed_factor;
    plan.delay_s =
        throng_distribution_draw(or_else(&cohort->delays, or_else(&kind->delays, &scenario->delays)), census->random);
    return plan;
}

static Cohort new_cohort(Census *census, int kind, const GArray *routes) {
    Cohort cohort = {.routes = routes, .route_turn = throng_random_unit(census->random)};
    cohort.kind_turn = throng_random_unit(census->random);
    cohort.plan = (ThrongItinerary){.source = THRONG_NONE,
                                    .crowd = THRONG_NONE,
                                    .person = THRONG_NONE,
                                    .exit = THRONG_NONE,
                                    .flow = THRONG_NONE,
                                    .kind = kind};
    return cohort;
}

static ThrongAgent *add_agent(Census *census, ThrongItinerary plan, int id, ThrongPoint at) {
    ThrongWorld *world = census->world;
    int index = world->agent_count++;
    double size = plan.kind ? g_array_index(census->scenario->kinds, ThrongKind, plan.kind - 1).size : 1;
    plan.leader = index;
    world->plans[index] = plan;
    world->agents[index] = (ThrongAgent){.at = at,
                                         .size = (float)(size > 0 ? size : 1),
                                         .random = throng_random_new(world->settings.simulation.seed, index + 1),
                                         .id = id,
                                         .exit = THRONG_NONE,
                                         .target = THRONG_NONE,
                                         .mask = throng_floors_mask(world, plan.kind),
                                         .triangle = THRONG_NONE,
                                         .facing = {1, 0}};
    return &world->agents[index];
}

static int scaled(Census *census, int count) {
    census->owed += count * census->world->settings.demand.scale;
    int whole = (int)floor(census->owed + 0.5);
    census->owed -= whole;
    return whole;
}

/* Draws the next party's plan, and returns its size. */
static int draw_party(Census *census, Cohort *cohort, int most, ThrongItinerary *plan) {
    const GArray *sizes = census->scenario->group_sizes;
    double total = 0;
    for (guint i = 0; i < sizes->len; i++)
        total += g_array_index(sizes, double, i);
    int size = 1;
    for (double left = total * throng_random_unit(census->random); size < MIN((int)sizes->len, most); size++) {
        left -= g_array_index(sizes, double, size - 1);
        if (left < 0)
            break;
    }
    *plan = draw_plan(census, cohort);
    plan->group = size > 1 ? ++census->last_group : 0;
    return size;
}

static bool add_person(Census *census, Cohort *cohort, int index, int groups) {
    const ThrongPerson *person = &g_array_index(census->scenario->people, ThrongPerson, index);
    cohort->speeds.mean = person->speed_m_s;
    cohort->plan.kind = person->kind;
    for (int copy = 0, copies = scaled(census, 1); copy < copies; copy++) {
        ThrongItinerary plan = draw_plan(census, cohort);
        plan.person = index;
        plan.due_s = person->start_s;
        plan.exit = person->exit;
        plan.via = person->via && person->via->len ? person->via : NULL;
        plan.ends_at_waypoint = plan.via != NULL;
        plan.stays = person->stays && person->exit == THRONG_NONE;
        plan.group = person->group ? person->group + copy * groups : 0;
        if (copy && plan.due_s > 0)
            plan.due_s += COPIES_WITHIN_S * throng_random_unit(census->random);
        census->last_group = MAX(census->last_group, plan.group);
        ThrongAgent *agent = add_agent(census, plan, copy ? ++census->last_id : person->id, person->at);
        ThrongSpot spot = throng_mesh_nearest(census->world->floors[agent->mask].mesh, person->at, NULL);
        if (spot.triangle < 0 || throng_distance(spot.at, person->at) > FURTHEST_OFF_FLOOR_M) {
            g_autofree char *place = throng_levels_describe(census->scenario->site.levels, person->at);
            return throng_fail(census->error, "people[%d] starts at %s, off the floor; move them onto it", index,
                               place);
        }
        agent->at = spot.at;
        if (plan.due_s <= 0)
            throng_room_take(&census->room, spot.at);
    }
    return true;
}

static bool add_people(Census *census) {
    const GArray *people = census->scenario->people;
    int groups = 0;
    for (guint i = 0; i < people->len; i++) {
        census->last_id = MAX(census->last_id, g_array_index(people, ThrongPerson, i).id);
        groups = MAX(groups, g_array_index(people, ThrongPerson, i).group);
    }
    Cohort cohort = new_cohort(census, 0, NULL);
    for (guint i = 0; i < people->len; i++)
        if (!add_person(census, &cohort, (int)i, groups))
            return false;
    return true;
}

/* Anywhere on the patch, or beside a `companion`. The spacing shrinks for as long as there is no room. */
static ThrongPoint find_place(Census *census, const ThrongStandingArea *patch, const ThrongPoint *companion,
                              double *spacing_m) {
    const ThrongMesh *mesh = census->world->floors[0].mesh;
    for (int dart = 1;; dart++) {
        ThrongPoint at = throng_patch_draw(patch, census->random);
        if (companion && dart < DARTS) {
            at = throng_add(*companion,
                            throng_scale(throng_direction(throng_subtract(at, *companion)),
                                         fmin(PARTY_SPREAD_M * sqrt(dart), throng_distance(at, *companion))));
            if (throng_mesh_sight(mesh, (ThrongSpot){*companion, throng_mesh_locate(mesh, *companion)}, at) < 0)
                continue;
        }
        if (throng_room_is_free(&census->room, at, *spacing_m)) {
            throng_room_take(&census->room, at);
            return at;
        }
        if (dart % (3 * DARTS) == 0)
            *spacing_m *= TIGHTENING;
    }
}

static bool add_crowd(Census *census, int index) {
    const ThrongCrowd *crowd = &g_array_index(census->scenario->crowds, ThrongCrowd, index);
    const ThrongWorld *world = census->world;
    g_auto(ThrongStandingArea) patch =
        throng_patch_new(world->floors[0].mesh, crowd->polygon, world->settings.ways.clearance_m);
    int count = scaled(census, crowd->count);
    if (count > 0 && !(patch.area_m2 > 0))
        return throng_fail(census->error, "crowds[%d] lies off the floor; move its polygon onto it", index);
    if (count > 1 + MOST_PER_M2 * patch.area_m2)
        return throng_fail(census->error,
                           "crowds[%d] does not fit: %d people on %.1f m² of floor, which holds %d at the very most; "
                           "widen its polygon or lower its count",
                           index, count, patch.area_m2, (int)(1 + MOST_PER_M2 * patch.area_m2));
    Cohort cohort = new_cohort(census, crowd->kind, crowd->routes);
    cohort.plan.crowd = index;
    cohort.speeds = crowd->speeds;
    cohort.delays = crowd->delays;
    double spacing_m = fmin(LOOSENESS * sqrt(patch.area_m2 / MAX(count, 1)), WIDEST_SPACING_M);
    while (count > 0) {
        ThrongItinerary plan;
        ThrongPoint first = {0, 0};
        for (int member = 0, size = draw_party(census, &cohort, count, &plan); member < size; member++, count--) {
            ThrongPoint at = find_place(census, &patch, member ? &first : NULL, &spacing_m);
            ThrongAgent *agent = add_agent(census, plan, ++census->last_id, at);
            agent->facing = crowd->faces ? throng_direction(throng_subtract(crowd->facing, at)) : agent->facing;
            first = member ? first : at;
        }
    }
    return true;
}

/* How many of each interval's arrivals are not listed as single people. */
static int *count_unlisted(const ThrongScenario *scenario, int source) {
    const GArray *list = g_array_index(scenario->sources, ThrongSource, source).arrivals;
    const ThrongArrivals *arrivals = (const ThrongArrivals *)list->data;
    int *counts = g_new(int, list->len);
    for (guint k = 0; k < list->len; k++)
        counts[k] = arrivals[k].count;
    for (guint i = 0; i < scenario->people->len; i++) {
        const ThrongPerson *person = &g_array_index(scenario->people, ThrongPerson, i);
        int nearest = -1;
        double least_s = INFINITY;
        for (guint k = 0; person->source == source && k < list->len && least_s > 0; k++) {
            double off_s = fmax(arrivals[k].start_s - person->start_s, person->start_s - arrivals[k].end_s);
            if (counts[k] > 0 && off_s < least_s) {
                least_s = off_s;
                nearest = (int)k;
            }
        }
        if (nearest >= 0)
            counts[nearest]--;
    }
    return counts;
}

static bool add_arrivals(Census *census, int index, const ThrongStandingArea *patch) {
    const ThrongSource *source = &g_array_index(census->scenario->sources, ThrongSource, index);
    g_autofree int *counts = count_unlisted(census->scenario, index);
    Cohort cohort = new_cohort(census, source->kind, source->routes);
    cohort.plan.source = index;
    for (guint k = 0; k < source->arrivals->len; k++) {
        ThrongArrivals arrivals = g_array_index(source->arrivals, ThrongArrivals, k);
        int count = scaled(census, counts[k]);
        if (count > 0 && !(patch->area_m2 > 0))
            return throng_fail(census->error, "the source \"%s\" lies off the floor; move its polygon onto it",
                               source->name);
        for (int done = 0; done < count;) {
            ThrongItinerary plan;
            int size = draw_party(census, &cohort, count - done, &plan);
            double share = (done + size * throng_random_unit(census->random)) / count;
            plan.due_s = arrivals.start_s + share * (arrivals.end_s - arrivals.start_s);
            for (int member = 0; member < size; member++, done++)
                add_agent(census, plan, ++census->last_id, throng_patch_draw(patch, census->random));
        }
    }
    return true;
}

static void find_leaders(ThrongWorld *world) {
    g_autoptr(GHashTable) leaders = g_hash_table_new(g_int_hash, g_int_equal);
    for (ThrongItinerary *plan = world->plans; plan < world->plans + world->agent_count; plan++) {
        const ThrongItinerary *first = plan->group ? g_hash_table_lookup(leaders, &plan->group) : NULL;
        if (first)
            plan->leader = first->leader;
        else if (plan->group)
            g_hash_table_insert(leaders, &plan->group, plan);
    }
}

bool throng_populate(ThrongWorld *world, const ThrongStandingArea *sources, int visitors, ThrongError *error) {
    const ThrongScenario *scenario = world->scenario;
    double scale = world->settings.demand.scale,
           due = fmax(throng_scenario_people(scenario), scenario->people->len) * scale;
    if (due > THRONG_MOST_AGENTS)
        return throng_fail(error, "%.0f people are due, and the limit is %d; lower the counts", due,
                           THRONG_MOST_AGENTS);
    int capacity = (int)(due + scenario->people->len * scale) + 1 + visitors;
    world->agents = g_new(ThrongAgent, capacity);
    world->plans = g_new(ThrongItinerary, capacity);
    Census census = {world, scenario, &world->random, throng_room_new(capacity), .error = error};
    bool drawn = add_people(&census);
    for (guint i = 0; drawn && i < scenario->crowds->len; i++)
        drawn = add_crowd(&census, (int)i);
    for (guint i = 0; drawn && i < scenario->sources->len; i++)
        drawn = add_arrivals(&census, (int)i, &sources[i]);
    throng_room_clear(&census.room);
    ThrongItinerary visit = new_cohort(&census, 0, NULL).plan;
    visit.due_s = INFINITY;
    for (int i = 0; i < visitors; i++)
        add_agent(&census, visit, ++census.last_id, (ThrongPoint){0, 0});
    find_leaders(world);
    return drawn &&
           (!scenario->site.levels || census.last_id < THRONG_PART_ID_STRIDE ||
            throng_fail(error, "a scenario with levels may have ids up to %d, and this one needs %d; lower the counts",
                        THRONG_PART_ID_STRIDE - 1, census.last_id));
}
