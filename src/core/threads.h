/* Work on several threads, arranged so that its results do not depend on how many. */
#pragma once

#include <stdbool.h>

/* CPU seconds used by the calling thread with its helpers in throng_for_each, and by the whole process. */
double throng_thread_cpu_s(void);
double throng_process_cpu_s(void);
/* The calling thread has a job of its own beside others: from now on, its process's CPU time is only its own. */
void throng_work_alone(void);
/* Lowers the calling thread's priority for good. */
void throng_give_way(void);

/* Calls `work` once for each index below `count`, in no set order, and waits for them all. */
void throng_for_each(int threads, int count, void (*work)(void *shared, int index), void *shared);

/* A conveyor carries items past a row of stations. Each station takes the items in order, one at a time, while other
 * stations work on other items. Items live in `slots` places, which are reused in turn. */
typedef struct ThrongConveyor ThrongConveyor;
typedef bool (*ThrongStation)(void *shared, int station, int slot);

/* The caller's thread counts as one of `threads`: it works whenever it has to wait. */
ThrongConveyor *throng_conveyor_new(int threads, int stations, int slots, ThrongStation work, void *shared);
/* Waits for the slot of the next item to be free. -1 once a station has failed. */
int throng_conveyor_slot(ThrongConveyor *conveyor);
/* Sends the item in that slot on its way. */
void throng_conveyor_send(ThrongConveyor *conveyor);
/* Waits until every item has passed every station. False if one failed. */
bool throng_conveyor_drain(ThrongConveyor *conveyor);
void throng_conveyor_free(ThrongConveyor *conveyor);
