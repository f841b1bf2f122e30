#include "video/reader.h"

#include <sys/stat.h>

#include "video/compat.h"
#include "video/folder.h"
#include "video/rate.h"
#include "video/timeline.h"
#include "video/upright.h"

enum {
    LEAST_SIDE = 32,
    REORDERED_FRAMES = 4,
    MOST_HELD_PACKETS = 2000,
};

typedef struct {
    AVFrame *frame; /* upright */
    double stamp_s;
    int lost;       /* pictures of a folder just before it that could not be read */
    int omitted;    /* frames just before it that were not wanted */
    bool is_flawed; /* it is damaged, or comes after damage */
} Picture;

typedef struct {
    int places;
    double first_s, total_s;
    bool lasts; /* until the next key frame */
} Damage;

struct ThrongReader {
    ThrongReaderSettings settings;
    ThrongVideoInfo info;
    GPtrArray *pictures; /* the paths in a folder; NULL for a file */
    guint next_picture, stride;
    ThrongDecoder source;
    ThrongUpright upright;
    ThrongTimeline timeline;
    Picture current, ahead;
    bool has_ahead;
    bool by_rate; /* times come from the frame rate, not from timestamps */
    bool has_skipped, ended;
    bool can_replay;     /* it is a file that is decoded on several threads, and nothing was ever skipped */
    ThrongError failure; /* of a replay */
    int number;
    double time_s;
    double sought_s; /* the last key frame that was skipped to */
    Damage damage;
};

static bool open_next_picture(ThrongReader *reader, ThrongError *error) {
    throng_decoder_close(&reader->source);
    return throng_decoder_open(&reader->source, reader->pictures->pdata[reader->next_picture++], 1, true, error);
}

static bool make_upright(ThrongReader *reader, AVFrame *frame) {
    ThrongDecoder *source = &reader->source;
    ThrongUpright *upright = &reader->upright;
    if (!upright->width)
        throng_upright_aim(upright, source->format, source->stream, frame);
    return throng_decoder_admits(source, upright->width, upright->height) && throng_upright(upright, frame);
}

static bool decode(ThrongReader *reader, Picture *picture) {
    ThrongDecoder *source = &reader->source;
    AVFrame *frame = picture->frame;
    int faults = source->faults, opened = 0;
    picture->omitted = 0;
    while (!source->oversize) {
        if (throng_decoder_decode(source, frame)) {
            bool is_marked = frame->decode_error_flags || (frame->flags & AV_FRAME_FLAG_CORRUPT);
            picture->stamp_s = throng_decoder_seconds(source, frame->best_effort_timestamp);
            picture->omitted += throng_thinning_take_omitted(&source->thinning, frame->best_effort_timestamp);
            picture->lost = MAX(opened - 1, 0);
            picture->is_flawed = is_marked || picture->lost || source->faults > faults;
            if (make_upright(reader, frame))
                return true;
            source->faults++;
        } else if (reader->pictures && reader->next_picture < reader->pictures->len && !source->oversize) {
            for (; reader->next_picture % reader->stride && reader->next_picture + 1 < reader->pictures->len;
                 reader->next_picture++)
                picture->omitted++;
            open_next_picture(reader, &(ThrongError){0});
            opened++;
        } else {
            break;
        }
    }
    picture->is_flawed = opened || source->faults > faults;
    return false;
}

static bool settle_timing(ThrongReader *reader, const char *path, ThrongError *error) {
    const ThrongDecoder *source = &reader->source;
    double stated = reader->pictures ? 0 : throng_stated_rate(source);
    bool stamped = stated > 0 && !throng_decoder_is_bare(source) && !isnan(reader->ahead.stamp_s);
    stated = stamped ? throng_checked_rate(source, stated) : stated;
    ThrongVideoInfo *info = &reader->info;
    info->fps = reader->settings.fps > 0 ? reader->settings.fps : stated;
    if (!(info->fps > 0))
        return throng_fail(error, "%s: does not state its frame rate; add --fps 25 (or whatever it is)", path);
    reader->by_rate = reader->settings.fps > 0 || !stamped;
    reader->timeline = (ThrongTimeline){.frame_s = 1 / info->fps, .stamp_at_zero_s = reader->ahead.stamp_s};
    double length_s = reader->pictures ? 0 : throng_stated_length_s(source);
    if (reader->pictures)
        info->duration_s = reader->pictures->len / info->fps;
    else
        info->duration_s = stamped && length_s > 0 ? length_s * stated / info->fps : NAN;
    return true;
}

static bool open_path(ThrongReader *reader, const char *path, ThrongError *error) {
    struct stat status;
    if (!stat(path, &status) && S_ISREG(status.st_mode) && !status.st_size)
        return throng_fail(error, "%s: the file is empty; check that it was copied whole", path);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return throng_decoder_open(&reader->source, path, reader->settings.threads, false, error);
    reader->pictures = throng_folder_pictures(path);
    return reader->pictures->len ||
           throng_fail(error, "%s: the folder holds no pictures; give a video file or a folder of frames", path);
}

static bool start(ThrongReader *reader, const char *path, ThrongError *error) {
    reader->has_ahead = decode(reader, &reader->ahead);
    if (!reader->has_ahead)
        return throng_reader_check(reader, error) &&
               throng_fail(error, "%s: not one frame of it can be decoded; check that it plays", path);
    reader->info.codec = avcodec_get_name(reader->source.stream->codecpar->codec_id);
    ThrongCrop *pane = &reader->settings.pane;
    *pane = pane->width ? *pane : (ThrongCrop){0, 0, reader->upright.width, reader->upright.height};
    reader->info.width = pane->width;
    reader->info.height = pane->height;
    if (MIN(reader->info.width, reader->info.height) < LEAST_SIDE)
        return throng_fail(error, "%s: %dx%d is too small to show people; give footage of at least %dx%d", path,
                           reader->info.width, reader->info.height, LEAST_SIDE, LEAST_SIDE);
    return settle_timing(reader, path, error);
}

static ThrongReader fresh_reader(ThrongReaderSettings settings) {
    return (ThrongReader){
        .settings = settings, .stride = 1, .current.frame = av_frame_alloc(), .ahead.frame = av_frame_alloc()};
}

static ThrongReader *new_reader(ThrongReaderSettings settings) {
    ThrongReader reader = fresh_reader(settings);
    return g_memdup2(&reader, sizeof reader);
}

static void clear_reader(ThrongReader *reader) {
    throng_timeline_clear(&reader->timeline);
    av_frame_free(&reader->current.frame);
    av_frame_free(&reader->ahead.frame);
    throng_decoder_close(&reader->source);
    throng_upright_clear(&reader->upright);
    g_clear_pointer(&reader->pictures, g_ptr_array_unref);
}

ThrongReader *throng_reader_open(const char *path, ThrongReaderSettings settings, ThrongError *error) {
    throng_ffmpeg_hush();
    ThrongReader *reader = new_reader(settings);
    if (open_path(reader, path, error) && start(reader, path, error))
        reader->can_replay = !reader->pictures && reader->source.decoder->thread_count > 1;
    else
        g_clear_pointer(&reader, throng_reader_close);
    return reader;
}

ThrongReader *throng_reader_adopt(AVFormatContext *format, const char *label, ThrongReaderSettings settings,
                                  ThrongError *error) {
    ThrongReader *reader = new_reader(settings);
    if (!throng_decoder_adopt(&reader->source, format, label, settings.threads, error) || !start(reader, label, error))
        g_clear_pointer(&reader, throng_reader_close);
    return reader;
}

ThrongVideoInfo throng_reader_info(const ThrongReader *reader) {
    return reader->info;
}

void throng_reader_thin(ThrongReader *reader, int stride) {
    ThrongDecoder *source = &reader->source;
    reader->stride = (guint)MAX(stride, 1);
    /* Without timestamps a packet's place is unknown, and two fields may be two packets. */
    if (reader->pictures || stride < 2 || isnan(reader->timeline.stamp_at_zero_s) || throng_decoder_is_bare(source) ||
        source->stream->codecpar->field_order > AV_FIELD_PROGRESSIVE)
        return;
    double tick_s = av_q2d(source->stream->time_base);
    double fps = reader->by_rate ? throng_stated_rate(source) : reader->info.fps;
    /* A step over omitted frames must not pass for a gap. */
    if (stride / fps < throng_leap_s(0))
        throng_thinning_start(&source->thinning, stride, reader->timeline.stamp_at_zero_s / tick_s, 1 / (fps * tick_s));
}

static double next_time(ThrongReader *reader) {
    const Picture *picture = &reader->current;
    ThrongTimeline *timeline = &reader->timeline;
    if (reader->by_rate)
        return (reader->number - 1) / reader->info.fps;
    if (reader->number == 1 || reader->has_skipped)
        return throng_timeline_restart(timeline, picture->frame, picture->stamp_s);
    reader->has_ahead = throng_timeline_doubts(timeline, picture->stamp_s) && decode(reader, &reader->ahead);
    return throng_timeline_advance(timeline, picture->frame, picture->stamp_s,
                                   reader->has_ahead ? reader->ahead.frame : NULL,
                                   reader->has_ahead ? reader->ahead.stamp_s : NAN);
}

static void note_damage(ThrongReader *reader, double step_s) {
    Damage *damage = &reader->damage;
    bool is_flawed = reader->current.is_flawed;
    damage->first_s = damage->places ? damage->first_s : reader->time_s;
    damage->places += is_flawed && !damage->lasts;
    damage->lasts = is_flawed || (damage->lasts && !throng_av_is_key(reader->current.frame));
    damage->total_s += damage->lasts ? step_s : 0;
}

static bool advance(ThrongReader *reader, ThrongDecoded *frame) {
    if (reader->has_ahead) {
        Picture used = reader->current;
        reader->current = reader->ahead;
        reader->ahead = used;
        reader->has_ahead = false;
    } else if (reader->ended || !decode(reader, &reader->current)) {
        if (!reader->ended && reader->current.is_flawed)
            note_damage(reader, 1 / reader->info.fps);
        reader->ended = true;
        return false;
    }
    reader->number += 1 + reader->current.lost + reader->current.omitted;
    double before_s = reader->time_s;
    reader->time_s = next_time(reader);
    reader->has_skipped = false;
    note_damage(reader, reader->time_s - before_s);
    const AVFrame *decoded = reader->current.frame;
    ThrongPicture whole = {.y = {.pixels = decoded->data[0], .stride = decoded->linesize[0]},
                           .cb = {.pixels = decoded->data[1], .stride = decoded->linesize[1]},
                           .cr = {.pixels = decoded->data[2], .stride = decoded->linesize[2]}};
    *frame = (ThrongDecoded){throng_picture_cropped(&whole, reader->settings.pane), reader->number, reader->time_s};
    return true;
}

/* Reads the file again on one thread, up to the frame that follows number `given`. */
static bool replay(ThrongReader *reader, int given, ThrongDecoded *frame) {
    g_autofree char *path = g_strdup(reader->source.label);
    ThrongReaderSettings settings = reader->settings;
    int stride = (int)reader->stride;
    settings.threads = 1;
    clear_reader(reader);
    *reader = fresh_reader(settings);
    if (!open_path(reader, path, &reader->failure) || !start(reader, path, &reader->failure)) {
        reader->has_ahead = false;
        reader->ended = true;
        return false;
    }
    throng_reader_thin(reader, stride);
    while (advance(reader, frame))
        if (frame->number > given)
            return true;
    return false;
}

bool throng_reader_next(ThrongReader *reader, ThrongDecoded *frame) {
    int given = reader->number;
    bool has_frame = advance(reader, frame);
    bool is_spoilt = reader->can_replay && (reader->source.has_complained || throng_reader_met_damage(reader));
    return is_spoilt ? replay(reader, given, frame) : has_frame;
}

bool throng_reader_check(const ThrongReader *reader, ThrongError *error) {
    if (reader->failure.status)
        *error = reader->failure;
    return !reader->failure.status && throng_decoder_check(&reader->source, error);
}

static void skip_pictures(ThrongReader *reader, double time_s) {
    guint picture = (guint)MIN(time_s * reader->info.fps, reader->pictures->len);
    if (picture > reader->next_picture) {
        reader->number = (int)(reader->next_picture = picture);
        throng_decoder_close(&reader->source);
    }
}

static void resume_at_key(ThrongReader *reader, double key_s) {
    reader->sought_s = key_s;
    reader->has_skipped = true;
    avcodec_flush_buffers(reader->source.decoder);
}

static void seek(ThrongReader *reader, double time_s) {
    ThrongDecoder *source = &reader->source;
    double tick_s = av_q2d(source->stream->time_base), early_s = REORDERED_FRAMES / reader->info.fps;
    /* The index is by decoding time, but a seek is by showing time, which is a little later. */
    const AVIndexEntry *key = avformat_index_get_entry_from_timestamp(
        source->stream, source->wanted_stamp - llround(early_s / tick_s), AVSEEK_FLAG_BACKWARD);
    double key_s = key ? throng_decoder_seconds(source, key->timestamp) - reader->timeline.stamp_at_zero_s : 0;
    if (key_s < time_s && key_s > MAX(reader->time_s + early_s, reader->sought_s) &&
        av_seek_frame(source->format, source->stream->index, source->wanted_stamp, AVSEEK_FLAG_BACKWARD) >= 0) {
        throng_decoder_drop_held(source);
        resume_at_key(reader, key_s);
    }
}

/* Whether no picture from before the key frame follows it: that would be lost, and the count of frames with it. */
static bool starts_clean(const ThrongDecoder *source, const AVPacket *key, const AVPacket *next) {
    return !source->decoder->has_b_frames ||
           (!throng_decoder_is_bare(source) && key->pts != AV_NOPTS_VALUE && next->pts > key->pts);
}

/* Where there is no seeking, packets are read up to that time, and decoded only from the last key frame among them.
 * It stops at a leap. */
static void coast(ThrongReader *reader, double time_s) {
    ThrongDecoder *source = &reader->source;
    double frame_s = 1 / reader->info.fps, early_s = REORDERED_FRAMES * frame_s, last_s = reader->time_s;
    AVPacket *key = NULL;
    for (AVPacket *packet; source->held.length < MOST_HELD_PACKETS && (packet = throng_decoder_read(source));) {
        g_queue_push_tail(&source->held, packet);
        double at_s = reader->by_rate ? (double)(source->packets - 1) * frame_s
                                      : throng_decoder_seconds(source, packet->dts) - reader->timeline.stamp_at_zero_s;
        if (fabs(at_s - last_s) > throng_leap_s(frame_s) + early_s || at_s + early_s > time_s)
            break;
        if (key && (!reader->by_rate || starts_clean(source, key, packet)) && last_s > reader->time_s + early_s) {
            for (AVPacket *early; g_queue_peek_head(&source->held) != key && (early = g_queue_pop_head(&source->held));)
                av_packet_free(&early);
            reader->number = (int)MIN(source->packets - 2, INT_MAX / 2);
            resume_at_key(reader, last_s);
        }
        key = packet->flags & AV_PKT_FLAG_KEY ? packet : NULL;
        last_s = isnan(at_s) ? last_s : at_s;
    }
}

void throng_reader_skip(ThrongReader *reader, double time_s) {
    ThrongDecoder *source = &reader->source;
    if (reader->has_ahead || reader->ended || source->is_live || time_s <= reader->time_s)
        return;
    reader->can_replay = false;
    if (reader->pictures) {
        skip_pictures(reader, time_s);
        return;
    }
    const AVInputFormat *kind = source->format->iformat;
    if (!reader->by_rate)
        source->wanted_stamp = llround((time_s + reader->timeline.stamp_at_zero_s) / av_q2d(source->stream->time_base));
    /* Two fields may be two packets, which could not be counted as frames. */
    bool can_count = source->stream->codecpar->field_order <= AV_FIELD_PROGRESSIVE && !throng_reader_met_damage(reader);
    if (!reader->by_rate && !(kind->flags & AVFMT_TS_DISCONT))
        seek(reader, time_s);
    else if ((!reader->by_rate || can_count) && !source->held.length && time_s > reader->time_s + throng_leap_s(0))
        coast(reader, time_s);
}

bool throng_reader_met_damage(const ThrongReader *reader) {
    return reader->damage.places > 0 || reader->source.faults > 0;
}

bool throng_reader_met_leap(const ThrongReader *reader) {
    return reader->timeline.resets + reader->timeline.splices + reader->timeline.gaps > 0;
}

/* On the reader's clock; 0 unless the file ended early. */
static double missing_end_s(const ThrongReader *reader) {
    const ThrongDecoder *source = &reader->source;
    double missing_s = reader->ended && !reader->pictures && !source->is_live ? throng_missing_end_s(source) : 0;
    if (missing_s > 0 && reader->settings.fps > 0)
        missing_s *= throng_stated_rate(source) / reader->info.fps;
    return missing_s > 1 + 2 / reader->info.fps ? missing_s : 0;
}

char *throng_reader_trouble(const ThrongReader *reader) {
    GString *text = g_string_new("");
    const Damage *damage = &reader->damage;
    if (missing_end_s(reader) > 0)
        g_string_append_printf(text, " The file is cut short: only %.0f s of its %.0f s could be read.", reader->time_s,
                               reader->time_s + missing_end_s(reader));
    if (reader->upright.is_stretched)
        g_string_append_printf(text,
                               " The file's pixels are not square, so the picture was stretched to %dx%d: every "
                               "pixel position, given or found, is in that picture.",
                               reader->info.width, reader->info.height);
    if (damage->places)
        g_string_append_printf(text,
                               " The video is damaged in %d place%s, first at %.0f s. That affects about %.0f s of the "
                               "%.0f s that were read, and results there may be wrong.",
                               damage->places, damage->places == 1 ? "" : "s", damage->first_s, ceil(damage->total_s),
                               ceil(reader->time_s));
    throng_timeline_tell(&reader->timeline, text);
    return text->len ? g_strchug(g_string_free(text, FALSE)) : g_string_free(text, TRUE);
}

void throng_reader_close(ThrongReader *reader) {
    if (reader)
        clear_reader(reader);
    g_free(reader);
}
