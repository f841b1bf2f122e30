#include "detect/box_bias.h"

#include "detect/evidence.h"
#include "detect/look.h"

static const double SAME_OVERLAP = 0.5;
/* No bias is assumed, as firmly as if so many pairs had shown none. */
static const double PRIOR_PAIRS = 4;
static const double REMEMBERED_PAIRS = 500;
/* The reference's boxes have errors of their own, so the detector's are moved only this share of the way to them. */
static const double SHARE = 0.75;

static void add_pair(ThrongBoxBias *bias, ThrongBox own, ThrongBox other) {
    double kept = 1 - 1 / REMEMBERED_PAIRS;
    *bias = (ThrongBoxBias){kept * bias->pairs + 1, kept * bias->lower + (other.top - own.top) / own.height,
                            kept * bias->log_taller + logf(other.height / own.height),
                            kept * bias->log_wider + logf(other.width / own.width)};
}

void throng_box_bias_learn(ThrongBoxBias *bias, const GArray *own, const GArray *people) {
    g_autofree bool *taken = g_new0(bool, people->len + 1);
    for (guint i = 0; i < own->len; i++) {
        ThrongDetection one = g_array_index(own, ThrongDetection, i);
        const ThrongDetection *partner =
            one.confidence >= THRONG_LIKELY ? throng_claim_partner(one.box, people, SAME_OVERLAP, taken) : NULL;
        if (partner && partner->confidence >= THRONG_SURE)
            add_pair(bias, one.box, partner->box);
    }
}

void throng_box_bias_remove(const ThrongBoxBias *bias, GArray *own) {
    double share = SHARE / (bias->pairs + PRIOR_PAIRS);
    float lower = (float)(share * bias->lower);
    float taller = (float)exp(share * bias->log_taller), wider = (float)exp(share * bias->log_wider);
    for (guint i = 0; i < own->len; i++) {
        ThrongBox *box = &g_array_index(own, ThrongDetection, i).box;
        *box = (ThrongBox){box->left + (1 - wider) * box->width / 2, box->top + lower * box->height, wider * box->width,
                           taller * box->height};
    }
}
