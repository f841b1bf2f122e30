#include "detect/supplied_boxes.h"

static const double TELLING_BOXES = 15, LEAST_MATCHED = 0.3;
/* Boxes whose places are off by more than this share were scaled. */
static const double SCALED = 0.08;

static ThrongPoint sum_of_middles(const GArray *detections) {
    ThrongPoint sum = {0, 0};
    for (guint i = 0; i < detections->len; i++)
        if (g_array_index(detections, ThrongDetection, i).confidence >= THRONG_LIKELY)
            sum = throng_add(sum, throng_box_middle(g_array_index(detections, ThrongDetection, i).box));
    return sum;
}

bool throng_box_check_add(ThrongBoxCheck *check, const ThrongReferenceLook *look, const GArray *supplied,
                          const char *path, ThrongError *error) {
    ThrongMatches *all = &check->matches, frame = throng_boxes_match(look->boxes, supplied);
    if (frame.followed == 0)
        return true;
    all->matched += frame.matched;
    all->followed += frame.followed;
    all->people += throng_likely_count(look->boxes);
    check->people_sum = throng_add(check->people_sum, sum_of_middles(look->boxes));
    check->supplied_sum = throng_add(check->supplied_sum, sum_of_middles(supplied));
    double fewer = MIN(all->people, all->followed);
    if (fewer < TELLING_BOXES || all->matched >= LEAST_MATCHED * fewer)
        return true;
    double factor =
        throng_length(check->people_sum) / all->people / (throng_length(check->supplied_sum) / all->followed);
    if (fabs(log(factor)) > SCALED)
        return throng_fail(error,
                           "%s: only %.0f of %.0f boxes that were checked lie on people, and they seem to be in the "
                           "pixels of another size of picture; scale them to the video's, by about %ld %%",
                           path, all->matched, all->followed, lround(100 * factor));
    return throng_fail(error,
                       "%s: only %.0f of %.0f boxes that were checked lie on people; check that the file is of this "
                       "video, that its frames count from 1, and that a box is left, top, width, height",
                       path, all->matched, all->followed);
}
