/* The plan: the ground from above, with axes in metres. */
#pragma once

#include "report/draw/sheet.h"

/* Fits the place where the people were, with its lines and zones. False if the run has nothing on the ground. */
bool throng_plan_layout(const ThrongRun *run, ThrongLayout *layout);
/* The ground at a point of the sheet. */
ThrongPoint throng_plan_ground(const ThrongLayout *layout, ThrongPoint at);
/* Draws the axes, and confines whatever is drawn afterwards to the part inside them. */
void throng_plan_begin(ThrongSheet *sheet);
