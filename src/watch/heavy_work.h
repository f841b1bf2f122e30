/* Heavy work that the cameras do not wait for: sampling for a survey, finishing one, and writing a run. Only a few of a
 * kind go on at a time, so that their memory does not add up. */
#pragma once

#include <stdbool.h>

typedef struct ThrongHeavyWork ThrongHeavyWork;

ThrongHeavyWork *throng_heavy_work_new(int at_once);
/* Waits for a turn. */
void throng_heavy_work_begin(ThrongHeavyWork *heavy_work);
/* Takes a turn only if that leaves `spared` turns free. */
bool throng_heavy_work_try(ThrongHeavyWork *heavy_work, int spared);
void throng_heavy_work_end(ThrongHeavyWork *heavy_work);
void throng_heavy_work_free(ThrongHeavyWork *heavy_work);
