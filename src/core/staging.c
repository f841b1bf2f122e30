#include "core/staging.h"

const ThrongCue *throng_staging_cue(const ThrongStaging *staging, const char *name) {
    for (int i = 0; name && i < staging->cue_count; i++)
        if (!g_ascii_strcasecmp(staging->cues[i].name, name))
            return &staging->cues[i];
    return NULL;
}

void throng_staging_clear(ThrongStaging *staging) {
    for (int i = 0; i < staging->cue_count; i++)
        g_free(staging->cues[i].name);
    json_decref(staging->source);
    throng_points_clear(&staging->stage);
    g_free(staging->spotlights);
    g_free(staging->signs);
    g_free(staging->cues);
    g_free(staging->instructions);
    g_free(staging->talk);
    g_free(staging->floor_picture.file);
    g_free(staging->training.walkable_wkt);
    throng_points_clear(&staging->training.targets);
    g_free(staging->training.instructions);
}
