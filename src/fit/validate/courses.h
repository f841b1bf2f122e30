/* The field seen along the flows: which flow a parcel of people is in, and how far along it. */
#pragma once

#include "core/field.h"
#include "core/scenario.h"

typedef struct ThrongCourses ThrongCourses;

/* `guides` is an array of ThrongGuide. */
ThrongCourses *throng_courses_new(const ThrongGrid *grid, const GArray *guides);
/* The guide that suits the parcel's place and heading best, and the share of its length that lies behind. THRONG_NONE
 * for people who stand outside every flow. */
int throng_courses_match(ThrongCourses *courses, const ThrongParcel *parcel, double *progress);
void throng_courses_free(ThrongCourses *courses);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongCourses, throng_courses_free)
