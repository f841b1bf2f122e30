/* Counting one photograph. */
#pragma once

#include "detect/reference/reference.h"
#include "formats/scene/scene_file.h"
#include "throng/count.h"

typedef struct {
    ThrongPicture picture;
    ThrongImagePlane region;  /* the mask of the part to count, at the picture's size */
    ThrongCamera camera;      /* the user's, if there is one */
    ThrongReferenceLook look; /* from throng_photo_count; its masses are those in the region */
} ThrongPhoto;

/* `roi` is a path, or NULL. The caller clears `photo`, on failure too. `warnings` gains sentences. */
bool throng_photo_read(const char *path, const char *roi, const ThrongScene *scene, ThrongPhoto *photo,
                       GPtrArray *warnings, ThrongError *error);
/* Fills the people and the zones of `result`. */
bool throng_photo_count(ThrongPhoto *photo, const ThrongReference *reference, const ThrongScene *scene, int threads,
                        ThrongPhotoCount *result, GPtrArray *warnings, ThrongError *error);
void throng_photo_clear(ThrongPhoto *photo);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongPhoto, throng_photo_clear)
