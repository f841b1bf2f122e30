/* The frames of a video, in any order. */
#pragma once

#include "core/json.h"
#include "video/reader.h"

typedef struct ThrongViewer ThrongViewer;

/* `path` must outlive it. */
ThrongViewer *throng_viewer_open(const char *path, ThrongReaderSettings settings, ThrongError *error);
ThrongVideoInfo throng_viewer_info(const ThrongViewer *viewer);
/* The Frame of web/scene/protocol.ts. Frames are numbered by their time. Where the way to it is long, as in a file
 * without an index, this returns after a moment with the frame that it has come to; ask again. */
json_t *throng_viewer_show(ThrongViewer *viewer, int frame, ThrongError *error);
/* The same frame's pixels, which last until the viewer is next used. */
const ThrongPicture *throng_viewer_picture(ThrongViewer *viewer, int frame, bool *has_arrived, ThrongError *error);
void throng_viewer_close(ThrongViewer *viewer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongViewer, throng_viewer_close)
