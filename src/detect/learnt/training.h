/* Learning this scene's people from the clip itself.
 *
 * The frames that the reference looked at are emptied of people, and filled again with synthetic crowds: cut-outs of
 * those whom it saw clearly, and drawn figures in the colours of everyone it saw. Whatever else moved stays in, as an
 * example of what is no person. It is known where everyone stands in a synthetic frame, hidden or not, so a perceptron
 * can learn from these to find people and to count them. */
#pragma once

#include "detect/learnt/cutouts.h"
#include "detect/learnt/perceptron.h"

/* The result does not depend on `threads`. */
ThrongPerceptron *throng_train_detector(const ThrongSet *set, const ThrongCutouts *cutouts, int threads);
