#include "video/live.h"

#include <libavformat/avformat.h>

#include "video/source.h"

static int is_interrupted(void *opaque) {
    const ThrongLiveTimeout *timeout = opaque;
    return timeout->gives_up(timeout->user);
}

static bool explain(int status, const char *label, ThrongError *error) {
    if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN)
        return throng_fail(error, "%s: refused the user name or the password; check both", label);
    if (status == AVERROR_HTTP_NOT_FOUND)
        return throng_fail(error, "%s: has no stream of that name; check the path in its address", label);
    if (status == AVERROR_EXIT || status == AVERROR(ETIMEDOUT) || status == AVERROR_INVALIDDATA)
        return throng_fail(error, "%s: gives no RTSP answer; check the camera and the network", label);
    return throng_fail(error, "%s: cannot be reached (%s); check the camera and the network", label,
                       av_err2str(status));
}

ThrongReader *throng_live_open(const char *address, const char *label, ThrongReaderSettings settings,
                               ThrongLiveTimeout *timeout, ThrongError *error) {
    /* FFmpeg's messages quote addresses whole. */
    throng_ffmpeg_hush();
    AVFormatContext *format = avformat_alloc_context();
    format->interrupt_callback = (AVIOInterruptCB){is_interrupted, timeout};
    AVDictionary *options = NULL;
    av_dict_set(&options, "protocol_whitelist", "tcp", 0);
    /* Over UDP, a lost packet smears the picture until the next key frame, and smears pass for people. */
    av_dict_set(&options, "rtsp_transport", "tcp", 0);
    av_dict_set(&options, "allowed_media_types", "video", 0);
    av_dict_set_int(&options, "timeout", llround(timeout->silence_s * AV_TIME_BASE), 0);
    av_dict_set_int(&options, "analyzeduration", AV_TIME_BASE, 0);
    int status = avformat_open_input(&format, address, av_find_input_format("rtsp"), &options);
    av_dict_free(&options);
    if (status >= 0)
        return throng_reader_adopt(format, label, settings, error);
    explain(status, label, error);
    return NULL;
}
