#include "tracking/tracklets.h"

#include "core/neighbours.h"

enum {
    CLUSTERS = THRONG_MOST_WINDOW_FRAMES,
    HYPOTHETICAL = -1,
    CANDIDATES = 4, /* the nearest few of each cluster are tried */
    MOST_ROUNDS = 3,
};

/* Costs are negative log likelihoods. Lengths are in body heights. */
static const double HYPOTHETICAL_COST = 5.8;
static const double WEAK_NODE_COST = 2; /* at no confidence */
static const double LOOK_COST = 10;     /* for each unit of distance */
static const double USUAL_LOOK_DISTANCE = 0.25;
static const double LINE_SLACK = 1.3; /* a walk is not quite straight, which widens the detections' errors */
static const double SIZE_ERROR = 0.14;
static const double SPEED_SPREAD = 0.8;
static const double FLOW_SPREAD = 0.42;
static const double GATE = 0.3;
static const double GATE_SPEED = 2;

/* Weighted sums from which the least-squares line through some nodes follows, for one axis. */
typedef struct {
    double weight, t, tt, at, t_at, at_at;
} Sums;

typedef struct {
    Sums x, y, size;
    double look;  /* over all pairs */
    double nodes; /* the nodes' own costs */
    int count;
} Tally;

typedef struct {
    int members[CLUSTERS];
    double cost; /* less that of a clique of hypothetical nodes */
    int seed;
} Clique;

/* A node that may share a clique with the seed. */
typedef struct {
    int node;
    float distance;
} Candidate;

typedef struct {
    const ThrongCliqueNode *nodes;
    double foreshortening, appearance_weight;
    Tally *alone; /* for each node */
    bool *taken;
    ThrongNeighbours *neighbours;
    GArray *near;
    double span_s;
} Graph;

static Sums sums_of(double t, double at, double error, double velocity, double velocity_error) {
    double weight = 1 / throng_square(error);
    Sums sums = {weight, weight * t, weight * t * t, weight * at, weight * t * at, weight * at * at};
    if (!isnan(velocity)) {
        double pull = 1 / throng_square(velocity_error);
        sums.tt += pull;
        sums.t_at += pull * velocity;
        sums.at_at += pull * velocity * velocity;
    }
    return sums;
}

static Sums add_sums(Sums a, Sums b) {
    return (Sums){a.weight + b.weight, a.t + b.t, a.tt + b.tt, a.at + b.at, a.t_at + b.t_at, a.at_at + b.at_at};
}

/* The squared departures from the best line, whose slope is drawn towards 0 with the weight `stiffness`. */
static double departure(const Sums *sums, double stiffness) {
    double share = 1 / sums->weight, t_at = sums->t_at - sums->t * sums->at * share;
    return sums->at_at - sums->at * sums->at * share - t_at * t_at / (sums->tt - sums->t * sums->t * share + stiffness);
}

static Tally tally_of(const Graph *graph, const ThrongCliqueNode *node) {
    const ThrongDetection *detection = &node->observation.detection;
    double t = node->observation.time_s - graph->nodes[0].observation.time_s, height = detection->box.height;
    ThrongPoint middle = throng_box_middle(detection->box);
    ThrongPoint error = throng_scale(throng_observation_error(&node->observation), LINE_SLACK * height);
    return (Tally){
        .x = sums_of(t, middle.x, error.x, detection->velocity.x, FLOW_SPREAD * height),
        .y = sums_of(t, middle.y, error.y, detection->velocity.y, FLOW_SPREAD * height * graph->foreshortening),
        .size = sums_of(0, log(height), SIZE_ERROR, NAN, NAN),
        .nodes = WEAK_NODE_COST * (1 - detection->confidence) - HYPOTHETICAL_COST,
        .count = 1,
    };
}

static double look_cost(const Graph *graph, int a, int b) {
    ThrongLikeness likeness = throng_look_compare(&graph->nodes[a].look, &graph->nodes[b].look);
    return graph->appearance_weight * LOOK_COST * sqrtf(likeness.views) * (likeness.distance - USUAL_LOOK_DISTANCE);
}

/* The search for the cheapest clique through one node. Members are indices into `nodes`, whose first is the seed. */
typedef struct {
    const Graph *graph;
    int nodes[CLUSTERS * CANDIDATES], count;
    int clusters[CLUSTERS * CANDIDATES];
    float look_costs[CLUSTERS * CANDIDATES][CLUSTERS * CANDIDATES]; /* NaN until needed */
    double stiffness_x, stiffness_y;
} Search;

static double pair_cost(Search *search, int a, int b) {
    if (isnan(search->look_costs[a][b]))
        search->look_costs[a][b] = search->look_costs[b][a] =
            look_cost(search->graph, search->nodes[a], search->nodes[b]);
    return search->look_costs[a][b];
}

/* `tally` covers the members of the clusters before `end`, leaving out the newcomer's own. */
static Tally tally_with(Search *search, Tally tally, const int *members, int end, int newcomer) {
    const Tally *own = &search->graph->alone[search->nodes[newcomer]];
    for (int cluster = 0; cluster < end; cluster++)
        if (members[cluster] != HYPOTHETICAL && cluster != search->clusters[newcomer])
            tally.look += pair_cost(search, members[cluster], newcomer);
    return (Tally){add_sums(tally.x, own->x),       add_sums(tally.y, own->y),
                   add_sums(tally.size, own->size), tally.look,
                   tally.nodes + own->nodes,        tally.count + 1};
}

static Tally tally_members(Search *search, const int *members) {
    Tally tally = {0};
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        if (members[cluster] != HYPOTHETICAL)
            tally = tally_with(search, tally, members, cluster, members[cluster]);
    return tally;
}

static double cost_of(const Search *search, const Tally *tally) {
    double motion = departure(&tally->x, search->stiffness_x) + departure(&tally->y, search->stiffness_y) +
                    departure(&tally->size, 1);
    return tally->nodes + motion / 2 + 2 * tally->look / tally->count;
}

/* Gives one cluster its best node, real or hypothetical, with the others held. Returns the clique's cost. */
static double improve_cluster(Search *search, int *members, int cluster) {
    members[cluster] = HYPOTHETICAL;
    Tally others = tally_members(search, members);
    double least = cost_of(search, &others);
    for (int i = 1; i < search->count; i++) {
        if (search->clusters[i] != cluster)
            continue;
        Tally tally = tally_with(search, others, members, CLUSTERS, i);
        double cost = cost_of(search, &tally);
        if (cost < least) {
            least = cost;
            members[cluster] = i;
        }
    }
    return least;
}

static void keep_nearest(Candidate *list, Candidate candidate) {
    for (int i = 0; i < CANDIDATES; i++) {
        if (candidate.distance < list[i].distance) {
            Candidate displaced = list[i];
            list[i] = candidate;
            candidate = displaced;
        }
    }
}

static void gather_candidates(Search *search, int seed) {
    const Graph *graph = search->graph;
    const ThrongObservation *origin = &graph->nodes[seed].observation;
    ThrongPoint middle = throng_box_middle(origin->detection.box);
    ThrongPoint velocity = isnan(origin->detection.velocity.x) ? (ThrongPoint){0} : origin->detection.velocity;
    double height = origin->detection.box.height;
    Candidate nearest[CLUSTERS][CANDIDATES];
    for (int i = 0; i < CLUSTERS * CANDIDATES; i++)
        nearest[i / CANDIDATES][i % CANDIDATES] = (Candidate){HYPOTHETICAL, INFINITY};
    throng_neighbours_within(graph->neighbours, middle, height * (GATE + GATE_SPEED * graph->span_s), graph->near);
    for (guint i = 0; i < graph->near->len; i++) {
        int index = g_array_index(graph->near, int, i);
        const ThrongCliqueNode *node = &graph->nodes[index];
        if (graph->taken[index] || node->cluster == graph->nodes[seed].cluster)
            continue;
        double elapsed_s = node->observation.time_s - origin->time_s;
        ThrongPoint step = throng_subtract(throng_box_middle(node->observation.detection.box), middle);
        if (throng_length(step) < height * (GATE + GATE_SPEED * fabs(elapsed_s)))
            keep_nearest(nearest[node->cluster],
                         (Candidate){index, throng_distance(step, throng_scale(velocity, elapsed_s))});
    }
    search->nodes[0] = seed;
    search->count = 1;
    for (int i = 0; i < CLUSTERS * CANDIDATES; i++)
        if (nearest[i / CANDIDATES][i % CANDIDATES].node != HYPOTHETICAL)
            search->nodes[search->count++] = nearest[i / CANDIDATES][i % CANDIDATES].node;
    for (int i = 0; i < search->count; i++) {
        search->clusters[i] = graph->nodes[search->nodes[i]].cluster;
        for (int j = 0; j < search->count; j++)
            search->look_costs[i][j] = NAN;
    }
}

/* Starts from the seed alone, and works outwards from it in time, round after round, until nothing improves. */
static Clique cheapest_clique(const Graph *graph, int seed) {
    Search search;
    search.graph = graph;
    search.stiffness_x = 1 / throng_square(SPEED_SPREAD * graph->nodes[seed].observation.detection.box.height);
    search.stiffness_y = search.stiffness_x / throng_square(graph->foreshortening);
    gather_candidates(&search, seed);
    Clique clique = {.seed = seed, .cost = graph->alone[seed].nodes};
    bool open[CLUSTERS] = {0};
    for (int i = 1; i < search.count; i++)
        open[search.clusters[i]] = true;
    int own = search.clusters[0];
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        clique.members[cluster] = cluster == own ? 0 : HYPOTHETICAL;
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (int turn = 2; turn < 2 * CLUSTERS; turn++) {
            int cluster = own + (turn % 2 ? turn / 2 : -turn / 2);
            if (cluster < 0 || cluster >= CLUSTERS || !open[cluster])
                continue;
            int before = clique.members[cluster];
            clique.cost = improve_cluster(&search, clique.members, cluster);
            changed |= clique.members[cluster] != before;
        }
    }
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        if (clique.members[cluster] != HYPOTHETICAL)
            clique.members[cluster] = search.nodes[clique.members[cluster]];
    return clique;
}

static bool is_intact(const Graph *graph, const Clique *clique) {
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        if (clique->members[cluster] != HYPOTHETICAL && graph->taken[clique->members[cluster]])
            return false;
    return true;
}

static void remove_clique(Graph *graph, const Clique *clique, GArray *tracklets) {
    ThrongTracklet tracklet = {0};
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        int member = clique->members[cluster];
        if (member == HYPOTHETICAL)
            continue;
        graph->taken[member] = true;
        tracklet.observations[tracklet.count++] = graph->nodes[member].observation;
        throng_look_blend(&tracklet.look, &tracklet.look, 1, &graph->nodes[member].look);
    }
    g_array_append_val(tracklets, tracklet);
}

static int by_cost(const void *a, const void *b, void *unused) {
    (void)unused;
    const Clique *first = a, *second = b;
    return first->cost != second->cost ? (first->cost > second->cost ? 1 : -1) : first->seed - second->seed;
}

/* A clique that has lost a node to a better one is searched for again, and goes back into the queue. */
static void remove_cliques(Graph *graph, int count, GArray *tracklets) {
    g_autofree Clique *cliques = g_new(Clique, count);
    g_autoptr(GSequence) queue = g_sequence_new(NULL);
    for (int seed = 0; seed < count; seed++) {
        cliques[seed] = cheapest_clique(graph, seed);
        g_sequence_insert_sorted(queue, &cliques[seed], by_cost, NULL);
    }
    while (!g_sequence_is_empty(queue)) {
        GSequenceIter *first = g_sequence_get_begin_iter(queue);
        Clique *clique = g_sequence_get(first);
        if (is_intact(graph, clique))
            remove_clique(graph, clique, tracklets);
        if (graph->taken[clique->seed]) {
            g_sequence_remove(first);
        } else {
            *clique = cheapest_clique(graph, clique->seed);
            g_sequence_sort_changed(first, by_cost, NULL);
        }
    }
}

static int by_start(const void *a, const void *b) {
    return ((const ThrongTracklet *)a)->observations[0].frame - ((const ThrongTracklet *)b)->observations[0].frame;
}

void throng_find_tracklets(const ThrongCliqueNode *nodes, int count, float foreshortening, float appearance_weight,
                           GArray *tracklets) {
    g_array_set_size(tracklets, 0);
    if (count == 0)
        return;
    g_autofree Tally *alone = g_new(Tally, count);
    g_autofree bool *taken = g_new0(bool, count);
    g_autofree ThrongPoint *middles = g_new(ThrongPoint, count);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    Graph graph = {nodes,
                   foreshortening,
                   appearance_weight,
                   alone,
                   taken,
                   NULL,
                   near,
                   nodes[count - 1].observation.time_s - nodes[0].observation.time_s};
    double heights = 0;
    for (int i = 0; i < count; i++) {
        alone[i] = tally_of(&graph, &nodes[i]);
        middles[i] = throng_box_middle(nodes[i].observation.detection.box);
        heights += nodes[i].observation.detection.box.height;
    }
    graph.neighbours = throng_neighbours_new(middles, count, heights / count);
    remove_cliques(&graph, count, tracklets);
    throng_neighbours_free(graph.neighbours);
    g_array_sort(tracklets, by_start);
}
