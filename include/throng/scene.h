/* Marking a scene by clicking on footage, in a browser. */
#pragma once

#include "throng/analyze.h"
#include "throng/serve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *video;
    const char *scene;  /* the file to edit, which need not exist yet */
    const char *plan;   /* NULL, or a WKT, GeoJSON or DXF floor plan; the options "unit" and "align" apply to it */
    const char *layers; /* those of a DXF plan that hold the walls, separated by commas */
} ThrongSceneRequest;

typedef struct {
    int saves;
    bool has_more_to_learn; /* it ended before it had learnt from the counted frames; see throng_scene_learn */
} ThrongSceneOutcome;

/* Serves the editor until it is stopped. Give it the options that the footage will be analysed with. */
bool throng_scene_edit(ThrongSceneRequest request, const ThrongOptions *options, const ThrongServeSettings *serving,
                       ThrongSceneOutcome *outcome, ThrongError *error);

/* Analyses the video as far as its counted frames, and keeps in the scene what they teach, for the camera's other
 * footage. The editor does this by itself after a save. Returns how many frames it learnt from, or -1. */
int throng_scene_learn(ThrongSceneRequest request, const ThrongOptions *options, ThrongProgress progress,
                       ThrongError *error);

#ifdef __cplusplus
}
#endif
