/* Learning from the stored scene's counted frames in the background, while the editor goes on. */
#pragma once

#include "core/json.h"
#include "throng/scene.h"

typedef struct ThrongLearner ThrongLearner;

/* It works in the thread's main context. The request's strings and the options must outlive it. */
ThrongLearner *throng_learner_new(ThrongSceneRequest request, const ThrongOptions *options);
/* Looks at the file again, and begins on what is new in it. */
void throng_learner_review(ThrongLearner *learner);
/* The Learning of web/scene/protocol.ts. */
json_t *throng_learner_state(const ThrongLearner *learner);
/* Frees it. Returns whether that cut its work short. */
bool throng_learner_close(ThrongLearner *learner);
