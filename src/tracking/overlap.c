#include "tracking/overlap.h"

/* A detection that shares this much of its box with a surer one is the same person found twice. */
static const double TWIN_OVERLAP = 0.68;
/* A confidence is raised to a power, which is 1 in the open. It falls to HIDDEN_POWER as surer boxes come to cover
 * FULL_COVER of the box, and is higher by REPEAT_POWER if the box seems to repeat a surer one. */
static const double HIDDEN_POWER = 0.6, FULL_COVER = 0.6, REPEAT_POWER = 1;
/* Body heights by which the feet of someone who stands in front are lower. */
static const double PLAINLY_NEARER = 0.2;
/* Body heights between the tops of two boxes: up to the first they have one head, and from the second two. */
static const double ONE_HEAD = 0.1, TWO_HEADS = 0.25;
/* A weaker box is not taken to hide anyone. */
static const double HIDING_CONFIDENCE = 0.4;

static double head_sharing(ThrongBox box, ThrongBox other) {
    ThrongPoint apart = {throng_box_middle(other).x - throng_box_middle(box).x, other.top - box.top};
    double share = (TWO_HEADS - throng_length(apart) / box.height) / (TWO_HEADS - ONE_HEAD);
    return CLAMP(share, 0, 1);
}

ThrongOverlap throng_overlap_find(const ThrongDetection *detections, int index, const GArray *near) {
    ThrongDetection own = detections[index];
    ThrongOverlap found = {0};
    double crowding = 0, hidden = 0, repeats = 0;
    for (guint i = 0; i < near->len; i++) {
        int other_index = g_array_index(near, int, i);
        const ThrongDetection *other = &detections[other_index];
        float overlap = throng_box_overlap(own.box, other->box);
        if (other_index == index || overlap == 0)
            continue;
        bool surer = other->confidence > own.confidence || (other->confidence == own.confidence && other_index < index);
        if (overlap > TWIN_OVERLAP && surer)
            return found;
        double cover =
            other->confidence * throng_box_shared_area(own.box, other->box) / (own.box.width * own.box.height);
        crowding += cover;
        if (surer) {
            double nearer = (throng_box_foot(own.box).y - throng_box_foot(other->box).y) / own.box.height;
            bool in_front = nearer > PLAINLY_NEARER && cover > FULL_COVER;
            hidden += in_front ? 0 : cover;
            repeats = fmax(repeats, in_front ? 1 : head_sharing(own.box, other->box));
        }
        if (overlap <= TWIN_OVERLAP && other->confidence >= HIDING_CONFIDENCE &&
            found.nearer_count < THRONG_MOST_NEARER && throng_box_foot(other->box).y > throng_box_foot(own.box).y)
            found.nearer[found.nearer_count++] = other->box;
    }
    double power = 1 + (HIDDEN_POWER - 1) * MIN(hidden / FULL_COVER, 1) + REPEAT_POWER * repeats;
    found.confidence = pow(own.confidence, power);
    found.crowding = MIN(crowding, 1);
    return found;
}
