/* Learning this scene's people from the clip itself, with no labels and no shipped weights.
 *
 * The survey's frames are emptied of people and filled again with made-up crowds: cut-outs of those who were seen
 * alone, and drawn figures in the colours that were seen. Shadows, vehicles and patches of light go in too. In these
 * frame_count it is known where everyone stands, hidden or not, so a perceptron can learn to find and to count them. */
#pragma once

#include "detect/learnt/cutouts.h"
#include "detect/learnt/perceptron.h"

/* The result does not depend on `threads`. */
ThrongPerceptron *throng_train_detector(const ThrongSet *set, const ThrongCutouts *cutouts, int threads);
