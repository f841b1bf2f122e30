/* Drawing speeds, pre-movement times and service times from their distributions. */
#pragma once

#include "core/random.h"
#include "core/scenario.h"

double throng_distribution_draw(const ThrongDistribution *distribution, ThrongRandom *random);
/* About its mean. */
double throng_distribution_middle(const ThrongDistribution *distribution);
