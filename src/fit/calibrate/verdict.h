/* A fit, judged by the very checks that `throng validate` makes. */
#pragma once

#include "fit/calibrate/specimen.h"

/* Simulates the specimen with a few seeds from the settings' own, and adds to `failed` the words for each check that
 * fails. False if it cannot be run or compared. */
bool throng_specimen_judge(const ThrongSpecimen *specimen, const ThrongSimSettings *settings,
                           const ThrongValidationSettings *tolerances, int threads, GPtrArray *failed,
                           ThrongError *error);
