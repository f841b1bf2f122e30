#include "detect/fusion.h"

#include "detect/evidence.h"

/* The confidence of a box over no foreground is raised to this power. It may hold someone who has always stood there,
 * but only if the network is sure. */
static const double BARE_POWER = 2.8;
static const double FULL_COVER = 0.5;
/* Boxes of the two detectors that overlap this much hold the same person. */
static const double SAME_OVERLAP = 0.5;
/* How much the foreground detector's say counts, when it is sure, in the box and in the confidence. */
static const double OWN_BOX_SHARE = 0.45;
static const double OWN_SUPPORT = 0.8;
/* What the foreground detector finds clear of the network's boxes keeps this share of its confidence. Among them, the
 * network tells people apart better. */
static const double TOUCHING_OVERLAP = 0.05;
static const double OWN_ALONE_SHARE = 0.5;

static float mix(float a, float b, double share) {
    return a + share * (b - a);
}

static void agree(ThrongDetection *detection, const ThrongDetection *own) {
    double share = OWN_BOX_SHARE * own->confidence;
    ThrongBox a = detection->box, b = own->box;
    detection->box = (ThrongBox){mix(a.left, b.left, share), mix(a.top, b.top, share), mix(a.width, b.width, share),
                                 mix(a.height, b.height, share)};
    detection->confidence = mix(detection->confidence, 1, OWN_SUPPORT * own->confidence);
}

/* Returns the one that best overlaps the box, or NULL. Those that the box touches are marked as `claimed`. */
static const ThrongDetection *partner_of(ThrongBox box, const ThrongDetection *own, const GArray *near, bool *claimed) {
    const ThrongDetection *partner = NULL;
    double most = SAME_OVERLAP;
    for (guint i = 0; i < near->len; i++) {
        int index = g_array_index(near, int, i);
        double overlap = throng_box_overlap(box, own[index].box);
        claimed[index] |= overlap > TOUCHING_OVERLAP;
        if (overlap > most) {
            most = overlap;
            partner = &own[index];
        }
    }
    return partner;
}

void throng_fuse_detections(GArray *detections, const GArray *networks, const ThrongImagePlane *mask) {
    guint own_count = detections->len, kept = 0;
    ThrongDetection *all = (ThrongDetection *)g_array_append_vals(detections, networks->data, networks->len)->data;
    g_autoptr(ThrongNeighbours) neighbours = throng_detection_neighbours(all, (int)own_count);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree bool *claimed = g_new0(bool, detections->len + 1);
    for (guint i = own_count; i < detections->len; i++) {
        ThrongDetection *detection = &all[i];
        double bare = MAX(1 - throng_body_cover(mask, detection->box) / FULL_COVER, 0);
        detection->confidence = pow(detection->confidence, 1 + bare * (BARE_POWER - 1));
        throng_neighbours_within(neighbours, throng_box_middle(detection->box), detection->box.height, near);
        const ThrongDetection *partner = partner_of(detection->box, all, near, claimed);
        if (partner)
            agree(detection, partner);
    }
    for (guint i = 0; i < detections->len; i++) {
        all[i].confidence *= i < own_count ? OWN_ALONE_SHARE : 1;
        if (!claimed[i])
            all[kept++] = all[i];
    }
    g_array_set_size(detections, kept);
}
