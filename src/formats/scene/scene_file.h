/* What the user knows of the place: a scene file and a camera file. Warnings are sentences added to `warnings`. */
#pragma once

#include "core/limits.h"
#include "core/settings.h"
#include "formats/run/run_write.h"
#include "formats/scene/scene_counts.h"

typedef enum {
    THRONG_AXES_UNSTATED,
    THRONG_AXES_X_Y,
    THRONG_AXES_ROW_COLUMN,
} ThrongPixelAxes;

typedef struct {
    ThrongPixelAxes homography_axes;
} ThrongCameraSettings;

/* To be listed under "camera". */
extern const ThrongSetting throng_camera_settings[];
ThrongCameraSettings throng_camera_defaults(void);

#define THRONG_SCENE_FILE "scene.json"
#define THRONG_SCENE_VERSION 1

typedef struct ThrongScene ThrongScene;

/* Reads and checks both files. Either path, or both, may be NULL. */
ThrongScene *throng_scene_read(const char *scene_path, const char *camera_path, ThrongCameraSettings settings,
                               ThrongError *error);
/* The same for a scene file's content, which is kept and must not change. */
ThrongScene *throng_scene_of(json_t *content, const char *scene_path, const char *camera_path,
                             ThrongCameraSettings settings, ThrongError *error);
/* Its "image_size"; 0 by 0 if it has none. */
bool throng_image_size_from_json(ThrongNode root, int *width, int *height);
/* The camera for a video of that size. Its source is THRONG_SCALE_NONE if the files do not give one, and it may not
 * know height. */
bool throng_scene_camera(const ThrongScene *scene, int width, int height, ThrongCamera *camera, GPtrArray *warnings,
                         ThrongError *error);
/* The site in metres. Shapes in pixels need the final `camera`, in the video's pixels; an estimate will do. For
 * trajectories, pass the run's camera: the scene's own is then used. */
bool throng_scene_site(const ThrongScene *scene, const ThrongCamera *camera, ThrongSite *site, GPtrArray *warnings,
                       ThrongError *error);
/* Zeroes the areas to ignore in `region`, a mask of any size over a video that is `width` wide. Fails if nothing is
 * left. */
bool throng_scene_ignore(const ThrongScene *scene, int width, ThrongImagePlane *region, ThrongError *error);
/* Of ThrongCountedPicture. */
const GArray *throng_scene_counted(const ThrongScene *scene);
/* The width of the picture that its pixels belong to, for a video that is `width` wide. */
int throng_scene_width(const ThrongScene *scene, int width);
/* Of all in it that changes what the analysis sees: the ground points and the areas to ignore. */
ThrongDigest throng_scene_digest(const ThrongScene *scene);
void throng_scene_free(ThrongScene *scene);

/* scene.json: the site in metres. */
ThrongRunWriter throng_scene_write;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongScene, throng_scene_free)
