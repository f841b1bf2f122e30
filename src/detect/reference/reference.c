#include "detect/reference/reference.h"

#include "core/threads.h"
#include "detect/reference/box_net.h"
#include "detect/reference/crowd_net.h"
#include "detect/reference/ensemble.h"
#include "detect/size_fit.h"

/* A place is not vacant while either network has this much of a suspicion there. */
static const float SUSPECT_BOX = 0.5F, SUSPECT_HEAD = 0.1F;

/* One run of a network. */
typedef struct {
    const ThrongCrowdTile *tile; /* NULL for the box network */
    ThrongReferenceLook found;
    ThrongError error;
} Part;

typedef struct {
    const ThrongReference *reference;
    const ThrongPicture *picture;
    const ThrongSearchArea *area;
    int lanes; /* how many tiles may be looked at side by side */
    Part *parts;
    int first_tile, count;
} Pass;

bool throng_reference_open(ThrongReference *reference, ThrongProgress progress, bool *unavailable, ThrongError *error) {
    ThrongNet *boxes = throng_net_builtin(THRONG_NET_BOXES, progress, unavailable, error);
    ThrongNet *crowd = boxes ? throng_net_builtin(THRONG_NET_CROWD, progress, unavailable, error) : NULL;
    *reference = (ThrongReference){crowd ? boxes : NULL, crowd};
    return crowd;
}

static void run_part(const Pass *pass, Part *part) {
    part->found = throng_look_new();
    if (part->tile)
        throng_crowd_net_run(pass->reference->crowd, pass->picture, part->tile, pass->area, &part->found, &part->error);
    else
        throng_box_net_run(pass->reference->boxes, pass->picture, pass->area, &part->found, &part->error);
}

/* The box network has a lane to itself. */
static void run_lane(void *shared, int lane) {
    const Pass *pass = shared;
    for (int i = lane; i < pass->count; i += lane < pass->first_tile ? pass->count : pass->lanes)
        run_part(pass, &pass->parts[i]);
}

/* Adds what the crowd network sees in the tiles to `crowd` and, unless that is NULL, the box network's to `boxes`. */
static bool run_networks(Pass pass, const GArray *tiles, int threads, ThrongReferenceLook *boxes,
                         ThrongReferenceLook *crowd, ThrongError *error) {
    int first_tile = pass.first_tile = boxes != NULL, count = pass.count = first_tile + (int)tiles->len;
    g_autofree Part *parts = pass.parts = g_new0(Part, count);
    for (int i = first_tile; i < count; i++)
        parts[i].tile = &g_array_index(tiles, ThrongCrowdTile, i - first_tile);
    throng_for_each(threads, MIN(first_tile + pass.lanes, count), run_lane, &pass);
    bool is_sound = true;
    for (int i = 0; i < count; i++) {
        ThrongReferenceLook *look = i < first_tile ? boxes : crowd, *found = &parts[i].found;
        g_array_append_vals(look->boxes, found->boxes->data, found->boxes->len);
        g_array_append_vals(look->masses, found->masses->data, found->masses->len);
        look->cost += found->cost;
        throng_look_clear(found);
        if (parts[i].error.status) {
            *error = parts[i].error;
            is_sound = false;
        }
    }
    return is_sound;
}

static bool is_same_tiling(const GArray *one, const GArray *other) {
    return one->len == other->len && !memcmp(one->data, other->data, one->len * sizeof(ThrongCrowdTile));
}

static void add_suspects(GArray *suspects, const GArray *detections, float least) {
    for (guint i = 0; i < detections->len; i++)
        if (g_array_index(detections, ThrongDetection, i).confidence > least)
            g_array_append_val(suspects, g_array_index(detections, ThrongDetection, i).box);
}

static void vacate(const ThrongSearchArea *area, const ThrongReferenceLook *boxes, const ThrongReferenceLook *crowd,
                   const ThrongReferenceLook *look, ThrongVacancy *vacancy) {
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(ThrongBox));
    add_suspects(suspects, boxes->boxes, SUSPECT_BOX);
    add_suspects(suspects, crowd->boxes, SUSPECT_HEAD);
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongBox body = throng_mass_box(g_array_index(look->masses, ThrongMass, i));
        g_array_append_val(suspects, body);
        if (g_array_index(look->masses, ThrongMass, i).is_confirmed)
            throng_search_area_recall(area, body, vacancy);
    }
    throng_search_area_vacate(area, suspects, vacancy);
    vacancy->people = throng_look_count(look);
}

bool throng_reference_look(const ThrongReference *reference, const ThrongPicture *picture,
                           const ThrongPerspective *sizes, ThrongVacancy *vacancy, int threads,
                           ThrongReferenceLook *look, ThrongError *error) {
    int width = picture->y.width, height = picture->y.height;
    g_auto(ThrongSearchArea) area = throng_search_area(picture, sizes, vacancy);
    /* Each further lane needs a copy of the crowd network, which the few tiles of footage do not repay. */
    Pass pass = {
        .reference = reference, .picture = picture, .area = &area, .lanes = vacancy ? 1 : THRONG_MOST_CROWD_TILES};
    g_auto(ThrongReferenceLook) boxes = throng_look_new();
    g_auto(ThrongReferenceLook) crowd = throng_look_new();
    g_autoptr(GArray) tiles = throng_crowd_tiles(width, height, sizes, vacancy ? vacancy->people : 0);
    *look = (ThrongReferenceLook){0};
    if (!run_networks(pass, tiles, threads, &boxes, &crowd, error))
        return false;
    *look = throng_ensemble(boxes.boxes, &crowd, sizes, width, height);
    ThrongSizeFit fit = sizes ? (ThrongSizeFit){0} : throng_size_fit(look->boxes, width, height);
    g_autoptr(GArray) better =
        fit.agreeing > 0 ? throng_crowd_tiles(width, height, &fit.perspective, throng_look_count(look)) : NULL;
    if (better && !is_same_tiling(better, tiles)) {
        throng_look_clear(look);
        g_array_set_size(crowd.boxes, 0);
        g_array_set_size(crowd.masses, 0);
        if (!run_networks(pass, better, threads, NULL, &crowd, error))
            return false;
        *look = throng_ensemble(boxes.boxes, &crowd, &fit.perspective, width, height);
    }
    look->cost = boxes.cost + crowd.cost;
    /* Until people's size is known, they may be there and too small to be seen. */
    if (vacancy && (sizes || better))
        vacate(&area, &boxes, &crowd, look, vacancy);
    return true;
}
