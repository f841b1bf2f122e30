/* The heads that the reference finds in a frame, for the user to correct. It looks in the background, a frame at a
 * time. */
#pragma once

#include "core/image.h"
#include "core/json.h"
#include "throng/options.h"

typedef struct ThrongHeadFinder ThrongHeadFinder;

/* The options must outlive it. */
ThrongHeadFinder *throng_head_finder_new(const ThrongOptions *options);
/* The FoundHeads of web/scene/protocol.ts: in the picture's pixels, and without those whom `draft`, a scene, or the
 * options' region leave out. Until it has looked at this picture it answers that it is busy; ask again. With no
 * picture it only answers that. */
json_t *throng_head_finder_ask(ThrongHeadFinder *finder, const ThrongPicture *picture, const json_t *draft);
void throng_head_finder_free(ThrongHeadFinder *finder);
