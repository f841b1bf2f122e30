#include "detect/learnt/detector.h"

#include "core/kernel.h"
#include "core/neighbours.h"
#include "detect/evidence.h"
#include "detect/learnt/lattice.h"
#include "detect/learnt/outputs.h"
#include "detect/learnt/vehicles.h"
#include "detect/look.h"
#include "foreground/masks.h"

/* In heights. */
static const double ROW_STEP = 0.12;
/* Of the crowd output: below the first it is noise; above the second, the background is not learnt there. */
static const float NO_CROWD = 0.02F, OCCUPYING_CROWD = 0.35F;
/* With more presence than this, the places within so many cells are judged too. */
static const float LEAST_PRESENCE = 0.02F, NEAR_CELLS = 1.3F;
/* From one to two more than this, people merge. */
static const float PACKED_CROWD = 1;
/* Between these confidences, the share of detections that are people rises from none to all. */
static const float DOUBTFUL = 0.3F, CERTAIN = 0.8F;
/* Of the crowd output in the count, which also holds those who are hidden. */
static const double LEAST_CROWD_WEIGHT = 0.1;
static const float LEAST_VOTE = 0.08F, LEAST_CONFIDENCE = 0.15F;
/* In units of THRONG_NEAR. */
static const double CLAIM_REACH = 1.15;
/* A box's width is drawn this far from the usual one towards that of the outline. */
static const float WIDTH_TRUST = 0.6F;

/* The confidence of a box that lies within surer ones is raised to a power that is higher by up to this much. */
static const double ECHO_POWER = 5;

typedef struct {
    ThrongPoint foot;
    float height, width, weight;
    bool is_claimed;
} Vote;

struct ThrongDetector {
    ThrongRoundedPerceptron perceptron;
    ThrongBodySizes bodies;
    const ThrongImagePlane *region;
    ThrongCues *cues;
    ThrongImagePlane vehicles; /* a pixel for each cell of the map of people */
    int cell_px;
    ThrongLatticeRow row;
    /* For each column of pixels: whether someone may be near it in the last row that was counted, or the one before. */
    uint8_t *is_near, *was_near;
    GArray *indices, *votes, *feet, *around;
    int runs;
};

ThrongDetector *throng_detector_new(const ThrongPerceptron *perceptron, const ThrongBodySizes *bodies,
                                    const ThrongImagePlane *region) {
    ThrongDetector *detector = g_aligned_alloc0(1, sizeof(ThrongDetector), 64);
    throng_perceptron_round(perceptron, &detector->perceptron);
    detector->bodies = *bodies;
    detector->region = region;
    detector->cues = throng_cues_new(region->width, region->height, bodies);
    detector->row = throng_lattice_row_new(detector->cues, &detector->bodies, region->width, region->height);
    detector->is_near = g_new0(uint8_t, region->width);
    detector->was_near = g_new0(uint8_t, region->width);
    detector->indices = g_array_new(FALSE, FALSE, sizeof(int));
    detector->votes = g_array_new(FALSE, FALSE, sizeof(Vote));
    detector->feet = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    detector->around = g_array_new(FALSE, FALSE, sizeof(int));
    return detector;
}

void throng_detector_free(ThrongDetector *detector) {
    if (!detector)
        return;
    throng_cues_free(detector->cues);
    throng_plane_clear(&detector->vehicles);
    throng_lattice_row_clear(&detector->row);
    g_free(detector->is_near);
    g_free(detector->was_near);
    GArray *arrays[] = {detector->indices, detector->votes, detector->feet, detector->around};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_aligned_free(detector);
}

/* The verdicts on the row's places of those indices, which are asked for in order. */
static const float *judge(ThrongDetector *detector, guint index) {
    if (index % THRONG_BATCH == 0) {
        int count = (int)MIN(detector->indices->len - index, THRONG_BATCH);
        for (int i = 0; i < count; i++)
            detector->perceptron.features[i] =
                throng_lattice_row_features(&detector->row, g_array_index(detector->indices, int, index + i));
        throng_rounded_perceptron_run(&detector->perceptron, count);
    }
    return detector->perceptron.values.outputs[index % THRONG_BATCH];
}

/* The nearest point of the picture to that share of the way up the body. */
static ThrongPoint body_point(const ThrongDetector *detector, ThrongPoint foot, double height, double share) {
    return throng_plane_nearest(detector->region, (ThrongPoint){foot.x, foot.y - share * height});
}

/* Returns the presence. */
static float cast_vote(ThrongDetector *detector, ThrongPlace place, const float *verdict) {
    Vote vote = {{place.x + verdict[THRONG_ACROSS] * THRONG_NEAR.x * place.span,
                  place.y + verdict[THRONG_DOWN] * THRONG_NEAR.y * place.height},
                 place.height * (1 + verdict[THRONG_TALLER] / 10),
                 place.span * ((float)THRONG_USUAL_WIDTH + verdict[THRONG_WIDTH] * WIDTH_TRUST / 10),
                 throng_presence(verdict),
                 false};
    if (vote.weight > LEAST_VOTE && vote.height > 0 && vote.width > 0)
        g_array_append_val(detector->votes, vote);
    return vote.weight;
}

static int column_of(const ThrongDetector *detector, float x) {
    return (int)CLAMP(x, 0, detector->region->width - 1);
}

/* The people of a frame. */
typedef struct {
    ThrongMap *map;
    ThrongImagePlane *occupied;
    double all, packed; /* the second stand too close to be told apart */
} Census;

/* Returns whether anyone may be near the row. */
static bool count_row(ThrongDetector *detector, Census *census) {
    const ThrongLatticeRow *row = &detector->row;
    double per_bell = 2 * THRONG_CELL_WIDTH * 2 * ROW_STEP / (2 * G_PI * THRONG_BELL.x * THRONG_BELL.y);
    double middle = throng_place_at(&detector->bodies, (ThrongPoint){row->width / 2.0, row->y}).height;
    bool is_any_near = false;
    memset(detector->is_near, 0, row->width);
    throng_lattice_row_suggest(row, detector->indices);
    for (guint i = 0; i < detector->indices->len; i++) {
        ThrongPlace place = throng_lattice_row_place(row, g_array_index(detector->indices, int, i));
        const float *verdict = judge(detector, i);
        float crowd = throng_crowd(verdict), reach = NEAR_CELLS * THRONG_CELL_WIDTH * place.span;
        if (crowd > OCCUPYING_CROWD)
            throng_mask_paint(
                census->occupied,
                (ThrongBox){place.x - place.span / 4, place.y - place.height, place.span / 2, place.height}, 255);
        ThrongPoint chest = body_point(detector, (ThrongPoint){place.x, place.y}, place.height, THRONG_CHEST_SHARE);
        if (crowd < NO_CROWD || !throng_mask_at(detector->region, chest))
            continue;
        double here = crowd * per_bell * middle / place.height;
        throng_map_row(census->map, (int)chest.y / census->map->cell_px)[(int)chest.x / census->map->cell_px] +=
            (float)here;
        census->all += here;
        census->packed += here * throng_unit(crowd - PACKED_CROWD);
        if (cast_vote(detector, place, verdict) > LEAST_PRESENCE) {
            int left = column_of(detector, place.x - reach);
            memset(detector->is_near + left, 1, column_of(detector, place.x + reach) - left + 1);
            is_any_near = true;
        }
    }
    return is_any_near;
}

/* Lets the row's places vote, from the `first` on, where someone may be near. */
static void look_closer(ThrongDetector *detector, int first, int stride, const uint8_t *is_near,
                        const uint8_t *or_near) {
    const ThrongLatticeRow *row = &detector->row;
    g_array_set_size(detector->indices, 0);
    for (int index = first; index < row->count; index += stride) {
        int x = column_of(detector, throng_lattice_row_x(row, index));
        if (is_near[x] || or_near[x])
            g_array_append_val(detector->indices, index);
    }
    for (guint i = 0; i < detector->indices->len; i++)
        cast_vote(detector, throng_lattice_row_place(row, g_array_index(detector->indices, int, i)),
                  judge(detector, i));
}

/* The lattice shifts from frame to frame, so that over time it favours no place. */
static void judge_lattice(ThrongDetector *detector, Census *census) {
    ThrongLatticeRow *row = &detector->row;
    ThrongPoint phase = {2 * fmod(detector->runs * 0.7549, 1), 2 * fmod(detector->runs * 0.5698, 1)};
    detector->runs = (detector->runs + 1) % 10000;
    g_array_set_size(detector->votes, 0);
    bool was_any_near = false;
    double y = throng_lattice_below(row, throng_lattice_top(row), phase.y * ROW_STEP), between = y;
    for (; !isnan(y); y = throng_lattice_below(row, y, 2 * ROW_STEP)) {
        uint8_t *spare = detector->was_near;
        detector->was_near = detector->is_near;
        detector->is_near = spare;
        throng_lattice_row_lay(row, y, phase.x);
        bool is_any_near = count_row(detector, census);
        if (is_any_near)
            look_closer(detector, 1, 2, detector->is_near, detector->is_near);
        if (between < y && (is_any_near || was_any_near)) {
            throng_lattice_row_lay(row, between, phase.x);
            look_closer(detector, 0, 1, detector->is_near, detector->was_near);
        }
        was_any_near = is_any_near;
        between = throng_lattice_below(row, y, ROW_STEP);
    }
}

static int strongest_first(const void *a, const void *b) {
    float first = ((const Vote *)a)->weight, second = ((const Vote *)b)->weight;
    return (first < second) - (first > second);
}

static void sort_votes(ThrongDetector *detector) {
    g_array_sort(detector->votes, strongest_first);
    g_array_set_size(detector->feet, detector->votes->len);
    for (guint i = 0; i < detector->votes->len; i++)
        g_array_index(detector->feet, ThrongPoint, i) = g_array_index(detector->votes, Vote, i).foot;
}

/* The weighted mean of the free votes around the leader, with their total weight. */
static Vote claim_votes(ThrongDetector *detector, const ThrongNeighbours *neighbours, Vote leader) {
    ThrongPlace place = throng_place_at(&detector->bodies, leader.foot);
    throng_neighbours_within(neighbours, leader.foot, CLAIM_REACH * THRONG_NEAR.y * place.span, detector->around);
    Vote sum = {0};
    for (guint i = 0; i < detector->around->len; i++) {
        Vote *vote = &g_array_index(detector->votes, Vote, g_array_index(detector->around, int, i));
        ThrongPoint off = {(vote->foot.x - leader.foot.x) / (THRONG_NEAR.x * place.span),
                           (vote->foot.y - leader.foot.y) / (THRONG_NEAR.y * place.height)};
        if (vote->is_claimed || throng_length(off) > CLAIM_REACH)
            continue;
        vote->is_claimed = true;
        sum.foot = throng_add(sum.foot, throng_scale(vote->foot, vote->weight));
        sum.height += vote->height * vote->weight;
        sum.width += vote->width * vote->weight;
        sum.weight += vote->weight;
    }
    return (Vote){throng_scale(sum.foot, 1 / sum.weight), sum.height / sum.weight, sum.width / sum.weight, sum.weight,
                  true};
}

/* Returns how many there probably are. */
static double find_people(ThrongDetector *detector, GArray *detections) {
    /* One person, seen for certain, gets the votes of every place within reach. */
    double full_vote = G_PI * THRONG_NEAR.x * THRONG_NEAR.y / (THRONG_CELL_WIDTH * ROW_STEP);
    double found = 0;
    sort_votes(detector);
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(
        (ThrongPoint *)detector->feet->data, (int)detector->feet->len, detector->bodies.heights.least / 2);
    for (guint i = 0; i < detector->votes->len; i++) {
        Vote leader = g_array_index(detector->votes, Vote, i);
        if (leader.is_claimed)
            continue;
        Vote person = claim_votes(detector, neighbours, leader);
        ThrongDetection detection = {{(float)person.foot.x - person.width / 2, (float)person.foot.y - person.height,
                                      person.width, person.height},
                                     (float)sqrt(leader.weight * MIN(person.weight / full_vote, 1)),
                                     {NAN, NAN}};
        ThrongPoint chest = body_point(detector, person.foot, person.height, THRONG_CHEST_SHARE);
        if (detection.confidence > LEAST_CONFIDENCE && throng_mask_at(detector->region, chest) &&
            !throng_mask_at(&detector->vehicles, throng_scale(chest, 1.0 / detector->cell_px))) {
            g_array_append_val(detections, detection);
            found += throng_unit((detection.confidence - DOUBTFUL) / (CERTAIN - DOUBTFUL));
        }
    }
    return found;
}

/* Unlike a network, the perceptron answers a solid blob with weak boxes between its true ones. */
static void doubt_echoes(GArray *detections) {
    ThrongDetection *all = (ThrongDetection *)detections->data;
    g_autoptr(ThrongNeighbours) neighbours = throng_detection_neighbours(all, (int)detections->len);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree double *echoes = g_new0(double, detections->len + 1);
    for (guint i = 0; i < detections->len; i++) {
        ThrongBox box = all[i].box;
        throng_neighbours_within(neighbours, throng_box_middle(box), box.height, near);
        for (guint k = 0; k < near->len; k++) {
            const ThrongDetection *other = &all[g_array_index(near, int, k)];
            if (other->confidence > all[i].confidence)
                echoes[i] += other->confidence * throng_box_shared_area(box, other->box) / (box.width * box.height);
        }
    }
    for (guint i = 0; i < detections->len; i++)
        all[i].confidence = (float)pow(all[i].confidence, 1 + ECHO_POWER * MIN(echoes[i], 1));
}

double throng_detector_run(ThrongDetector *detector, const ThrongPicture *picture, const ThrongEvidence *evidence,
                           ThrongMap *people, ThrongImagePlane *occupied, GArray *detections) {
    throng_cues_load(detector->cues, picture, evidence);
    memset(people->values, 0, sizeof(float) * people->columns * people->rows);
    Census census = {people, occupied, 0, 0};
    judge_lattice(detector, &census);
    if (!detector->vehicles.pixels)
        detector->vehicles = throng_plane_new(people->columns, people->rows);
    detector->cell_px = people->cell_px;
    throng_remove_vehicles(&evidence->solid, &detector->bodies, people, &detector->vehicles);
    double count = throng_map_sum(people);
    if (count <= 0)
        return count;
    /* People found singly are the better count, for as long as they can be told apart. */
    double merged = MAX(throng_unit((float)(2 * census.packed / census.all - 0.3)), LEAST_CROWD_WEIGHT);
    float factor = (float)(merged + (1 - merged) * find_people(detector, detections) / count);
    doubt_echoes(detections);
    for (int i = 0; i < people->columns * people->rows; i++)
        people->values[i] *= factor;
    return factor * count;
}
