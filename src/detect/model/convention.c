#include "detect/model/convention.h"

#include "detect/evidence.h"
#include "detect/look.h"
#include "detect/model/decode.h"

/* Merit is in sure people who have this much of their body on the foreground. */
static const double FULL_COVER = 0.55, WEAK_BOX_COST = 0.05, SOMEONE = 0.25;
/* A convention drops out when it is behind by this much, and the leader wins after this many telling pictures. */
static const double WINNING_LEAD = 5;
static const int MOST_TRIALS = 6;

static bool detect(ThrongNetwork *network, ThrongNetworkInput input, const ThrongNetworkFrame *frame,
                   const ThrongTile *tiles, int count, GArray *found, ThrongError *error) {
    g_array_set_size(found, 0);
    for (int i = 0; i < count; i++)
        if (!throng_network_detect(network, frame->full, &tiles[i], input, found, error))
            return false;
    throng_merge_candidates(found);
    for (guint i = 0; i < found->len; i++) {
        ThrongBox *box = &g_array_index(found, ThrongDetection, i).box;
        *box = throng_box_moved(throng_box_scaled(*box, 1.0F / (float)frame->shrink), throng_scale(frame->shake, -1));
    }
    return true;
}

/* Wrong pixels give few boxes, or many weak ones that lie anywhere. */
static double merit_of(const GArray *found, const ThrongImagePlane *mask) {
    double merit = 0;
    for (guint i = 0; i < found->len; i++) {
        const ThrongDetection *detection = &g_array_index(found, ThrongDetection, i);
        double cover = throng_body_cover(mask, detection->box);
        merit += throng_square(detection->confidence) * MIN(cover / FULL_COVER - 0.25, 1);
        merit -= detection->confidence < THRONG_LIKELY ? WEAK_BOX_COST : 0;
    }
    return merit;
}

ThrongNetworkInput throng_convention_leader(const ThrongConventionTrial *trial) {
    ThrongNetworkInput best = THRONG_INPUT_AUTO;
    for (ThrongNetworkInput input = best + 1; input < THRONG_INPUT_COUNT; input++)
        best = trial->merits[input] > trial->merits[best] ? input : best;
    return trial->input == THRONG_INPUT_AUTO ? best : trial->input;
}

static void drop_laggards(ThrongConventionTrial *trial) {
    ThrongNetworkInput leader = throng_convention_leader(trial);
    int left = 0;
    for (ThrongNetworkInput input = THRONG_INPUT_AUTO + 1; leader != THRONG_INPUT_AUTO && input < THRONG_INPUT_COUNT;
         input++) {
        if (trial->merits[input] <= trial->merits[leader] - WINNING_LEAD)
            trial->merits[input] = -INFINITY;
        left += isfinite(trial->merits[input]) != 0;
    }
    if (left == 1 || trial->telling >= MOST_TRIALS)
        trial->input = leader;
}

bool throng_convention_detect(ThrongConventionTrial *trial, ThrongNetwork *network, const ThrongNetworkFrame *frame,
                              const ThrongTile *tiles, int count, GArray *found, ThrongError *error) {
    if (throng_network_takes_bytes(network))
        trial->input = THRONG_INPUT_RGB_1;
    if (trial->input != THRONG_INPUT_AUTO)
        return detect(network, trial->input, frame, tiles, count, found, error);
    g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    double most = 0, best_total = 0;
    g_array_set_size(found, 0);
    for (ThrongNetworkInput input = THRONG_INPUT_AUTO + 1; input < THRONG_INPUT_COUNT; input++) {
        if (!isfinite(trial->merits[input]))
            continue;
        if (!detect(network, input, frame, tiles, count, tried, error))
            return false;
        double merit = merit_of(tried, frame->mask);
        most = MAX(most, merit);
        trial->merits[input] += merit;
        if (trial->merits[input] > best_total) {
            best_total = trial->merits[input];
            g_array_append_vals(g_array_set_size(found, 0), tried->data, tried->len);
        }
    }
    trial->telling += most >= SOMEONE;
    drop_laggards(trial);
    return true;
}
