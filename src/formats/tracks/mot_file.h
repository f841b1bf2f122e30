/* MOTChallenge text: another detector's boxes as input, and the run's tracks.mot.txt. */
#pragma once

#include "detect/detection.h"
#include "formats/run/run_write.h"

typedef struct ThrongMotFile ThrongMotFile;

/* Reads and checks the whole file, whose rows may be in any order, against a video of that size. The `wanted`
 * classes are as --classes gives them, or NULL. */
ThrongMotFile *throng_mot_read(const char *path, int width, int height, const char *wanted, ThrongError *error);
/* Refills `detections` with those of the last frame after `previous_frame`, and no later than `frame`, that has any.
 * Returns that frame, or 0. Calls come in order of time. Scores of any scale become confidences. */
int throng_mot_take(ThrongMotFile *file, int previous_frame, int frame, GArray *detections);
/* The usual difference between successive frames that have boxes: 1, unless the detector passed frames over. */
int throng_mot_stride(const ThrongMotFile *file);
/* Warns where the file and the footage of the run do not go together. */
bool throng_mot_finish(const ThrongMotFile *file, ThrongRun *run, ThrongError *error);
void throng_mot_free(ThrongMotFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongMotFile, throng_mot_free)

ThrongRunWriter throng_mot_write;
