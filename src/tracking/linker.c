#include "tracking/linker.h"

#include "core/neighbours.h"
#include "tracking/assignment.h"
#include "tracking/link_cost.h"

/* A past is compared with no more futures than about this many, the nearest. In a crowd, a link that passes over so
 * many others would be a guess. */
static const double MOST_FUTURES = 30;
/* In a crowd, only links up to this old are searched again with every window, and the older ones once in that time.
 * Among so few people as the second figure, searching them all costs next to nothing. */
static const double YOUNG_S = 1;
static const int FEW_PEOPLE = 12;

typedef struct Node {
    ThrongTracklet tracklet;
    int window;
    struct Node *before, *after;
    ThrongPartialTrack past, future;
    ThrongArchived person; /* once settled */
} Node;

struct ThrongLinker {
    ThrongLinkModel model;
    ThrongTrackerSettings settings;
    double longest_link_s;
    ThrongArchive *archive;
    GPtrArray *settled; /* of Node: the last settled one of each track that may go on */
    GPtrArray *recent;  /* of Node, by the time at which they start */
    int windows;
    double end_s, searched_s;
    GPtrArray *pasts, *futures; /* of Node: the rows and columns of an assignment */
    GArray *offers, *near, *matches;
};

ThrongLinker *throng_linker_new(const ThrongTrackerView *view, ThrongTrackerSettings settings, ThrongArchive *archive) {
    ThrongLinker *linker = g_new(ThrongLinker, 1);
    *linker = (ThrongLinker){
        .model = {view, throng_metric_new(), settings.appearance_weight},
        .settings = settings,
        .longest_link_s = MIN(settings.occlusion_s, THRONG_LONGEST_LINK_S) + 1.5 * view->step_s,
        .archive = archive,
        .settled = g_ptr_array_new(),
        .recent = g_ptr_array_new(),
        .pasts = g_ptr_array_new(),
        .futures = g_ptr_array_new(),
        .offers = g_array_new(FALSE, FALSE, sizeof(ThrongOffer)),
        .near = g_array_new(FALSE, FALSE, sizeof(int)),
        .matches = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    return linker;
}

static Node *node_at(const GPtrArray *nodes, guint index) {
    return nodes->pdata[index];
}

static double start_of(const ThrongTracklet *tracklet) {
    return tracklet->observations[0].time_s;
}

typedef double Gain(const ThrongPartialTrack *past, const ThrongPartialTrack *future, const ThrongLinkModel *model);

static void make_offers(ThrongLinker *linker, Gain *gain, double longest_s) {
    int count = (int)linker->futures->len;
    g_autofree ThrongPoint *places = g_new(ThrongPoint, count);
    double heights = 0;
    for (int i = 0; i < count; i++) {
        const ThrongCourse *course = &node_at(linker->futures, i)->future.course;
        places[i] = throng_course_place(course, 0);
        heights += course->height;
    }
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, count, 2 * heights / count);
    const ThrongTrackerView *view = linker->model.view;
    double most_reach = sqrt(MOST_FUTURES * view->width * view->height / (G_PI * count));
    g_array_set_size(linker->offers, 0);
    for (guint row = 0; row < linker->pasts->len; row++) {
        const ThrongPartialTrack *past = &node_at(linker->pasts, row)->past;
        float reach = throng_course_reach(&past->course, MIN(longest_s, linker->end_s - past->course.time_s));
        throng_neighbours_within(neighbours, throng_course_place(&past->course, 0),
                                 MIN(reach, MAX(most_reach, past->course.height)), linker->near);
        for (guint i = 0; i < linker->near->len; i++) {
            int column = g_array_index(linker->near, int, i);
            const ThrongPartialTrack *future = &node_at(linker->futures, column)->future;
            if (future->course.time_s - past->course.time_s > longest_s ||
                future->course.time_s <= start_of(&node_at(linker->pasts, row)->tracklet))
                continue;
            ThrongOffer offer = {(int)row, column, gain(past, future, &linker->model)};
            if (offer.gain > 0)
                g_array_append_val(linker->offers, offer);
        }
    }
}

/* Matches the pasts to the futures with the greatest gain, and makes those links whose future is in a window up to
 * `last_window`. */
static void join(ThrongLinker *linker, Gain *gain, double longest_s, int last_window) {
    if (linker->pasts->len == 0 || linker->futures->len == 0)
        return;
    make_offers(linker, gain, longest_s);
    int *matches = (int *)g_array_set_size(linker->matches, linker->pasts->len)->data;
    throng_assign((const ThrongOffer *)linker->offers->data, (int)linker->offers->len, (int)linker->pasts->len,
                  (int)linker->futures->len, matches);
    for (guint row = 0; row < linker->pasts->len; row++) {
        if (matches[row] < 0 || node_at(linker->futures, matches[row])->window > last_window)
            continue;
        Node *node = node_at(linker->pasts, row);
        node->after = node_at(linker->futures, matches[row]);
        node->after->before = node;
    }
}

/* Parts every track just before the window of the recent node at `first`, and lists the nodes on either side. */
static void cut(ThrongLinker *linker, guint first) {
    int window = node_at(linker->recent, first)->window;
    double earliest_s = INFINITY;
    g_ptr_array_set_size(linker->pasts, 0);
    g_ptr_array_set_size(linker->futures, 0);
    for (guint i = first; i < linker->recent->len; i++) {
        Node *node = node_at(linker->recent, i);
        if (node->before && node->before->window >= window)
            continue;
        if (node->before)
            node->before->after = NULL;
        node->before = NULL;
        earliest_s = MIN(earliest_s, node->future.course.time_s);
        g_ptr_array_add(linker->futures, node);
    }
    guint settled = linker->settled->len;
    for (guint i = 0; i < settled + first; i++) {
        Node *node = i < settled ? node_at(linker->settled, i) : node_at(linker->recent, i - settled);
        if (!node->after && earliest_s - node->past.course.time_s <= linker->longest_link_s)
            g_ptr_array_add(linker->pasts, node);
    }
}

static void find_past(const ThrongLinker *linker, Node *node) {
    throng_partial_extend(&node->past, node->before ? &node->before->past : NULL, &node->tracklet, 1, &linker->model);
}

static bool begins_window(const GPtrArray *nodes, guint index) {
    return index == 0 || node_at(nodes, index)->window != node_at(nodes, index - 1)->window;
}

/* One pass through the recent windows that reach past `from_s`. A cut changes no future beyond it, so those are worked
 * out once. */
static void search(ThrongLinker *linker, double from_s) {
    GPtrArray *recent = linker->recent;
    guint first = recent->len;
    while (first > 0 && (start_of(&node_at(recent, first - 1)->tracklet) > from_s ||
                         (first < recent->len && !begins_window(recent, first))))
        first--;
    for (guint i = recent->len; i-- > first;) {
        Node *node = node_at(recent, i);
        throng_partial_extend(&node->future, node->after ? &node->after->future : NULL, &node->tracklet, -1,
                              &linker->model);
    }
    for (guint i = first; i < recent->len; i++) {
        if (begins_window(recent, i)) {
            cut(linker, i);
            join(linker, throng_link_gain, linker->longest_link_s, G_MAXINT);
        }
        find_past(linker, node_at(recent, i));
    }
}

/* Gives the tracks that begin in mid-floor in the oldest recent window to ones that ended there, in that window or
 * before it. Later beginnings compete for those ends, but are not joined yet. */
static void resume_loose_ends(ThrongLinker *linker) {
    int window = node_at(linker->recent, 0)->window;
    guint settled = linker->settled->len;
    g_ptr_array_set_size(linker->pasts, 0);
    g_ptr_array_set_size(linker->futures, 0);
    for (guint i = 0; i < settled + linker->recent->len; i++) {
        Node *node = i < settled ? node_at(linker->settled, i) : node_at(linker->recent, i - settled);
        if (node->window <= window && !node->after && throng_partial_is_loose(&node->past))
            g_ptr_array_add(linker->pasts, node);
        if (node->window >= window && !node->before && throng_partial_is_loose(&node->future))
            g_ptr_array_add(linker->futures, node);
    }
    join(linker, throng_resume_gain, linker->settings.occlusion_s, window);
}

/* Moves the oldest recent window to the archive. */
static void settle_window(ThrongLinker *linker) {
    resume_loose_ends(linker);
    int window = node_at(linker->recent, 0)->window;
    guint count = 0;
    for (; count < linker->recent->len && node_at(linker->recent, count)->window == window; count++) {
        Node *node = node_at(linker->recent, count);
        find_past(linker, node);
        if (node->before) {
            node->person = node->before->person;
            g_ptr_array_remove(linker->settled, node->before);
            g_clear_pointer(&node->before, g_free);
        }
        throng_archive_add(linker->archive, &node->person, node->tracklet.observations, node->tracklet.count);
        g_ptr_array_add(linker->settled, node);
    }
    g_ptr_array_remove_range(linker->recent, 0, count);
}

/* Settles the windows that began before `time_s`, and closes the tracks that nothing can join any more. */
static void settle(ThrongLinker *linker, double time_s) {
    while (linker->recent->len && start_of(&node_at(linker->recent, 0)->tracklet) < time_s)
        settle_window(linker);
    guint kept = 0;
    for (guint i = 0; i < linker->settled->len; i++) {
        Node *node = node_at(linker->settled, i);
        double waits_s =
            MAX(throng_partial_is_loose(&node->past) ? linker->settings.occlusion_s : 0, linker->longest_link_s);
        if (node->after || node->past.course.time_s + waits_s + linker->settings.window_s >= time_s) {
            linker->settled->pdata[kept++] = node;
            continue;
        }
        throng_archive_close(linker->archive, &node->person);
        g_free(node);
    }
    g_ptr_array_set_size(linker->settled, (int)kept);
}

/* Teaches the metric the links into the newest window. */
static void learn(ThrongLinker *linker) {
    ThrongMetric *metric = linker->model.metric;
    for (guint i = 0; i < linker->recent->len; i++) {
        const Node *node = node_at(linker->recent, i);
        if (node->window == linker->windows - 1 && node->before)
            throng_metric_add_pair(metric, &node->before->tracklet.look, &node->tracklet.look,
                                   1 / sqrtf((float)node->before->past.tracklets));
    }
    if (!throng_metric_refit(metric))
        return;
    linker->searched_s = -INFINITY;
    for (guint i = 0; i < linker->settled->len; i++) {
        ThrongPartialTrack *past = &node_at(linker->settled, i)->past;
        throng_metric_embed(metric, &past->look, &past->embedding);
    }
}

void throng_linker_add(ThrongLinker *linker, const ThrongTracklet *tracklets, int count, double end_s) {
    for (int i = 0; i < count; i++) {
        Node *node = g_new0(Node, 1);
        node->tracklet = tracklets[i];
        node->window = linker->windows;
        g_ptr_array_add(linker->recent, node);
    }
    linker->windows++;
    linker->end_s = end_s;
    if (count > FEW_PEOPLE && end_s < linker->searched_s + YOUNG_S) {
        search(linker, MIN(end_s - YOUNG_S, start_of(tracklets)));
    } else {
        search(linker, -INFINITY);
        settle(linker, end_s - linker->settings.look_ahead_s);
        linker->searched_s = end_s;
    }
    learn(linker);
}

void throng_linker_flush(ThrongLinker *linker) {
    search(linker, -INFINITY);
    settle(linker, INFINITY);
}

void throng_linker_free(ThrongLinker *linker) {
    g_ptr_array_set_free_func(linker->settled, g_free);
    g_ptr_array_set_free_func(linker->recent, g_free);
    g_ptr_array_unref(linker->settled);
    g_ptr_array_unref(linker->recent);
    g_ptr_array_unref(linker->pasts);
    g_ptr_array_unref(linker->futures);
    g_array_unref(linker->offers);
    g_array_unref(linker->near);
    g_array_unref(linker->matches);
    throng_metric_free(linker->model.metric);
    g_free(linker);
}
