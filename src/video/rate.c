#include "video/rate.h"

#include "core/statistics.h"
#include "video/timeline.h"

enum {
    CHECKED_FRAMES = 250,
    LEAST_STEPS = 8
};

static const double FAR_OFF = 0.1, NEARLY_WHOLE = 5e-4;

bool throng_decoder_is_bare(const ThrongDecoder *source) {
    const AVInputFormat *kind = source->format->iformat;
    return (kind->flags & AVFMT_NOTIMESTAMPS) || (kind->long_name && g_str_has_prefix(kind->long_name, "raw "));
}

/* FFmpeg itself would answer 25 for pictures and for bare streams. */
double throng_stated_rate(const ThrongDecoder *source) {
    const AVInputFormat *kind = source->format->iformat;
    if (!strcmp(kind->name, "image2") || g_str_has_suffix(kind->name, "_pipe"))
        return 0;
    if (throng_decoder_is_bare(source))
        return source->decoder->framerate.num > 0 ? av_q2d(source->decoder->framerate) : 0;
    AVRational regular = av_guess_frame_rate(source->format, source->stream, NULL);
    AVRational mean = source->stream->avg_frame_rate;
    if (mean.num > 0 && mean.den > 0 && (regular.num <= 0 || fabs(av_q2d(regular) / av_q2d(mean) - 1) > 0.01))
        return av_q2d(mean);
    return regular.num > 0 && regular.den > 0 ? av_q2d(regular) : 0;
}

/* Between the decoding times of the first packets. */
static void add_first_steps(const char *path, GArray *steps_s) {
    ThrongDecoder scan = {0};
    double last_s = NAN;
    bool is_open = throng_decoder_open(&scan, path, 1, false, &(ThrongError){0});
    for (AVPacket *packet; is_open && scan.packets < CHECKED_FRAMES && (packet = throng_decoder_read(&scan));) {
        double stamp_s = throng_decoder_seconds(&scan, packet->dts);
        if (stamp_s >= last_s)
            throng_values_add(steps_s, stamp_s - last_s);
        last_s = stamp_s;
        av_packet_free(&packet);
    }
    throng_decoder_close(&scan);
}

double throng_checked_rate(const ThrongDecoder *source, double stated) {
    g_autoptr(GArray) steps_s = throng_values_new();
    if (!source->is_live)
        add_first_steps(source->label, steps_s);
    if (steps_s->len < LEAST_STEPS)
        return stated;
    double leap_s = throng_leap_s(throng_values_median(steps_s)), sum_s = 0;
    guint usual = 0;
    for (; usual < steps_s->len && g_array_index(steps_s, double, usual) <= leap_s; usual++)
        sum_s += g_array_index(steps_s, double, usual);
    double rate = usual / sum_s;
    bool counts_fields =
        source->stream->codecpar->field_order > AV_FIELD_PROGRESSIVE && fabs(rate / stated - 2) < FAR_OFF;
    if (!isfinite(rate) || counts_fields || fabs(rate / stated - 1) < FAR_OFF)
        return stated;
    return fabs(round(rate) / rate - 1) < NEARLY_WHOLE ? round(rate) : rate;
}

/* Matroska states the time of its end in place of its length. So do some fragmented MP4 files, whose index then ends
 * at that time. */
static bool states_its_end(const ThrongDecoder *source, double stated_s) {
    const char *kind = source->format->iformat->name;
    const AVIndexEntry *last =
        avformat_index_get_entry(source->stream, avformat_index_get_entries_count(source->stream) - 1);
    return strstr(kind, "matroska") ||
           (strstr(kind, "mp4") && !source->stream->nb_frames && last &&
            fabs(throng_decoder_seconds(source, last->timestamp) - stated_s) < throng_leap_s(0));
}

static double start_s(const ThrongDecoder *source) {
    return fmax(throng_decoder_seconds(source, source->stream->start_time), 0);
}

double throng_stated_length_s(const ThrongDecoder *source) {
    double stated_s = source->stream->duration > 0 ? throng_decoder_seconds(source, source->stream->duration)
                                                   : (double)source->format->duration / AV_TIME_BASE;
    return stated_s - (stated_s > start_s(source) && states_its_end(source, stated_s) ? start_s(source) : 0);
}

double throng_missing_end_s(const ThrongDecoder *source) {
    const AVFormatContext *format = source->format;
    const char *kind = format->iformat->name;
    /* FFmpeg shortens the length of an AVI file to what is there, but leaves its count of frames. */
    if (!strcmp(kind, "avi"))
        return throng_decoder_seconds(source, source->stream->nb_frames) - source->reached_s;
    if (format->duration_estimation_method != AVFMT_DURATION_FROM_STREAM || format->duration <= 0)
        return 0;
    return start_s(source) + throng_stated_length_s(source) - source->reached_s;
}
