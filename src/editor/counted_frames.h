/* Learning from counted frames: the video is analysed, and what the analysis saw in each is kept in the scene. */
#pragma once

#include "formats/scene/scene_file.h"
#include "throng/scene.h"

typedef struct {
    json_t *content; /* of the scene file, as it was */
    ThrongScene *scene;
    ThrongDigest basis;
    GArray *shown; /* of double, one for each counted picture: what the study found, or NaN */
} ThrongLessons;

/* NULL if the stored scene cannot be analysed. */
ThrongLessons *throng_lessons_open(const char *path, const ThrongOptions *options, ThrongError *error);
/* Whether that one of the counted pictures is learnt, on the present basis. */
bool throng_lessons_has(const ThrongLessons *lessons, guint index);
/* Analyses the video, unless all are. It uses nothing that another thread changes. */
bool throng_lessons_study(ThrongLessons *lessons, ThrongSceneRequest request, const ThrongOptions *options,
                          ThrongProgress progress, ThrongError *error);
/* Adds what the study found to the file as it is now. Returns of how many pictures, or -1. */
int throng_lessons_keep(const ThrongLessons *lessons, const char *path, ThrongError *error);
void throng_lessons_free(ThrongLessons *lessons);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongLessons, throng_lessons_free)
