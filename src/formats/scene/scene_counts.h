/* A scene's keys "counts" and "learnt": frames whose heads were clicked, and what the analysis saw in them.
 *
 * A counted frame is known by a checksum of its picture, not by its number. So it is found again whatever its file is
 * called and however its frames are numbered, and no frame of another file is ever taken for it. */
#pragma once

#include "core/image.h"
#include "formats/json_read.h"

typedef struct {
    char digits[17];
} ThrongDigest;

ThrongDigest throng_picture_digest(const ThrongPicture *picture);
ThrongDigest throng_text_digest(const char *text);

/* What an analysis made of a counted picture. */
typedef struct {
    ThrongDigest basis; /* of everything that it depends on; empty until it is learnt */
    double shown;       /* the count from the audits alone */
} ThrongLearnt;

typedef struct {
    ThrongDigest picture;
    double time_s;      /* in its video; NaN if the file does not say */
    ThrongPoints heads; /* in the scene's pixels */
    double count;       /* NaN: the heads tell it */
    ThrongLearnt learnt;
} ThrongCountedPicture;

/* An array of the finished ones, which clears them itself; NULL on failure. */
GArray *throng_counted_from_json(ThrongNode root, int *unfinished);

/* Records in the scene what was learnt of a picture. */
void throng_learnt_set(json_t *scene, ThrongDigest picture, const ThrongLearnt *learnt);
/* Drops what was learnt of pictures that are no longer among the counts. */
void throng_learnt_prune(json_t *scene);
