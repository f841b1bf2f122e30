/* The search area: the part of a picture that the reference has to look at.
 *
 * A fixed camera shows mostly floor and walls. For each place, a vacancy map keeps its colour from when the networks
 * last looked there and saw no sign of anyone. A place that still has that colour is left out of the next look, whose
 * cost falls in proportion. The map owes nothing to the follower's background, so an audit stays independent of it. */
#pragma once

#include "detect/look.h"
#include "scene/perspective.h"

/* Its planes have the same cells for any size of one picture. */
typedef struct {
    ThrongImagePlane colours; /* three bytes a cell */
    ThrongImagePlane known;
    double people; /* in the last look */
} ThrongVacancy;

/* It knows no place yet. The caller clears it. */
ThrongVacancy throng_vacancy_new(int width, int height);
ThrongVacancy throng_vacancy_copy(const ThrongVacancy *vacancy);
void throng_vacancy_clear(ThrongVacancy *vacancy);

typedef struct {
    ThrongImagePlane mask;    /* with no pixels, the whole picture is searched */
    ThrongImagePlane changed; /* the cells that differ from the map */
    ThrongPoint cell_px;
    double person_px; /* the height of someone typical in it; NaN if unknown */
    uint8_t *colours;
} ThrongSearchArea;

ThrongSearchArea throng_search_area(const ThrongPicture *picture, const ThrongPerspective *sizes,
                                    const ThrongVacancy *vacancy);
/* The box is in the picture's pixels. */
bool throng_search_area_touches(const ThrongSearchArea *area, ThrongBox box);
/* Takes someone out of the map who was missed before, and so went into it. */
void throng_search_area_recall(const ThrongSearchArea *area, ThrongBox person, ThrongVacancy *vacancy);
/* Enters in the map the places that were searched, except around the people of `suspects`, an array of ThrongBox. */
void throng_search_area_vacate(const ThrongSearchArea *area, const GArray *suspects, ThrongVacancy *vacancy);
void throng_search_area_clear(ThrongSearchArea *area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongSearchArea, throng_search_area_clear)
