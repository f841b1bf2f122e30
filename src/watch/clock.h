/* The watch's clock: seconds that never go back, and that go on while the machine sleeps. */
#pragma once

#include "formats/times/iso_time.h"

double throng_now_s(void);
/* That moment on the wall clock, in the local zone. */
ThrongClockText throng_wall_text(double time_s);
/* The next time at which the wall clock is at a multiple of `period_s`, unless that is only a moment away. */
double throng_next_multiple_s(double time_s, double period_s);
/* Whether a camera of that rate should have sent a frame in this time. */
bool throng_is_gap(double seconds, double fps);
