#include "formats/scenario/sound_file.h"

#include "core/limits.h"

#include <libavformat/avformat.h>

static const char *const PLAYED[] = {"wav", "mp3", "ogg", "flac", "aac", "m4a", "webm"};

static bool is_played(const char *bytes, size_t size) {
    g_autofree unsigned char *padded = g_malloc0(size + AVPROBE_PADDING_SIZE);
    memcpy(padded, bytes, size);
    const AVInputFormat *format = av_probe_input_format(&(AVProbeData){"", padded, (int)size, NULL}, 1);
    for (size_t i = 0; format && i < G_N_ELEMENTS(PLAYED); i++)
        if (format == av_find_input_format(PLAYED[i]))
            return true;
    return false;
}

GBytes *throng_sound_read(const char *path, ThrongError *error) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (!file)
        throng_fail(error, "%s: is no file that can be read; give the path of a recording", path);
    else if (size > (size_t)THRONG_MOST_SOUND_MB << 20)
        throng_fail(error, "%s: is larger than the limit of %d MB; save it as MP3 or Ogg", path, THRONG_MOST_SOUND_MB);
    else if (!size || !is_played(g_mapped_file_get_contents(file), size))
        throng_fail(error, "%s: is no recording that a browser plays; save it as WAV, MP3, Ogg, FLAC or M4A", path);
    else
        return g_bytes_new(g_mapped_file_get_contents(file), size);
    return NULL;
}
