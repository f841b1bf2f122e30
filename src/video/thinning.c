#include "video/thinning.h"

/* A frame further than this from its place at the stated rate has no clear number, and is decoded. */
static const double MOST_JITTER_FRAMES = 0.25;

void throng_thinning_start(ThrongThinning *thinning, int stride, double first, double frame_ticks) {
    *thinning = (ThrongThinning){stride, first, frame_ticks, g_array_new(FALSE, FALSE, sizeof(int64_t))};
}

bool throng_thinning_passes_over(ThrongThinning *thinning, const AVPacket *packet) {
    if (!thinning->unwanted || packet->pts == AV_NOPTS_VALUE)
        return false;
    double place = ((double)packet->pts - thinning->first) / thinning->frame_ticks;
    if (!(place > 0 && fabs(place - round(place)) < MOST_JITTER_FRAMES && fmod(round(place), thinning->stride) != 0))
        return false;
    g_array_append_val(thinning->unwanted, packet->pts);
    return true;
}

int throng_thinning_take_omitted(ThrongThinning *thinning, int64_t stamp) {
    int omitted = 0;
    for (guint i = thinning->unwanted ? thinning->unwanted->len : 0; i-- > 0;) {
        int64_t unwanted = g_array_index(thinning->unwanted, int64_t, i);
        omitted += unwanted < stamp;
        if (unwanted <= stamp)
            g_array_remove_index_fast(thinning->unwanted, i);
    }
    return omitted;
}

void throng_thinning_clear(ThrongThinning *thinning) {
    g_clear_pointer(&thinning->unwanted, g_array_unref);
}
