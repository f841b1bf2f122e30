#include "detect/look.h"

#include "foreground/masks.h"

/* Shares of a person's height: their width, and from their top to the middle of their head. */
static const float USUAL_ASPECT = 0.37F, HEAD_SHARE = 0.07F;

ThrongReferenceLook throng_look_new(void) {
    return (ThrongReferenceLook){g_array_new(FALSE, FALSE, sizeof(ThrongDetection)),
                                 g_array_new(FALSE, FALSE, sizeof(ThrongMass)), 0};
}

ThrongReferenceLook throng_look_copy(const ThrongReferenceLook *look) {
    return (ThrongReferenceLook){g_array_copy(look->boxes), g_array_copy(look->masses), look->cost};
}

void throng_look_clear(ThrongReferenceLook *look) {
    g_clear_pointer(&look->boxes, g_array_unref);
    g_clear_pointer(&look->masses, g_array_unref);
}

double throng_look_count(const ThrongReferenceLook *look) {
    double count = 0;
    for (guint i = 0; i < look->masses->len; i++)
        count += g_array_index(look->masses, ThrongMass, i).people;
    return count;
}

float throng_likely_count(const GArray *detections) {
    float count = 0;
    for (guint i = 0; i < detections->len; i++)
        count += (float)(g_array_index(detections, ThrongDetection, i).confidence >= THRONG_LIKELY);
    return count;
}

void throng_look_weigh_boxes(ThrongReferenceLook *look) {
    for (guint i = 0; i < look->boxes->len; i++) {
        ThrongDetection person = g_array_index(look->boxes, ThrongDetection, i);
        ThrongMass mass = throng_box_mass(person.box, person.confidence >= THRONG_LIKELY);
        g_array_append_val(look->masses, mass);
    }
}

void throng_look_transform(ThrongReferenceLook *look, double factor, ThrongPoint shift) {
    for (guint i = 0; i < look->boxes->len; i++) {
        ThrongBox *box = &g_array_index(look->boxes, ThrongDetection, i).box;
        *box = throng_box_moved(throng_box_scaled(*box, (float)factor), shift);
    }
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass *mass = &g_array_index(look->masses, ThrongMass, i);
        mass->at = throng_add(throng_scale(mass->at, factor), shift);
        mass->height *= (float)factor;
    }
}

void throng_look_keep(ThrongReferenceLook *look, const ThrongImagePlane *region) {
    ThrongDetection *boxes = (ThrongDetection *)look->boxes->data;
    ThrongMass *masses = (ThrongMass *)look->masses->data;
    guint kept = 0, kept_boxes = 0;
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongPoint at = throng_plane_nearest(region, masses[i].at);
        if (!throng_mask_at(region, at) || throng_distance(at, masses[i].at) > masses[i].height / 2)
            continue;
        masses[kept++] = masses[i];
        if (i < look->boxes->len)
            boxes[kept_boxes++] = boxes[i];
    }
    g_array_set_size(look->boxes, kept_boxes);
    g_array_set_size(look->masses, kept);
}

ThrongBox throng_mass_box(ThrongMass mass) {
    float width = USUAL_ASPECT * mass.height;
    return (ThrongBox){(float)mass.at.x - width / 2, (float)(mass.at.y - (1 - THRONG_CHEST_SHARE) * mass.height), width,
                       mass.height};
}

static int largest_first(const void *a, const void *b) {
    const ThrongMass *one = a, *other = b;
    return (one->people < other->people) - (one->people > other->people);
}

/* The largest piece gathers those around it until they make one person, and so on. */
GArray *throng_look_heads(const ThrongReferenceLook *look) {
    g_autoptr(GArray) sorted = g_array_copy(look->masses);
    g_array_sort(sorted, largest_first);
    ThrongMass *masses = (ThrongMass *)sorted->data;
    g_autoptr(GArray) people = g_array_new(FALSE, FALSE, sizeof(ThrongMass));
    for (guint i = 0; i < sorted->len; i++) {
        ThrongMass person = masses[i];
        for (guint k = i + 1; person.people > 0 && person.people < 1 && k < sorted->len; k++) {
            if (masses[k].people > 0 && throng_distance(masses[k].at, person.at) < USUAL_ASPECT * person.height) {
                float taken = MIN(masses[k].people, 1 - person.people);
                masses[k].people -= taken;
                person.people += taken;
            }
        }
        if (person.people > 0)
            g_array_append_val(people, person);
    }
    g_array_sort(people, largest_first);
    GArray *heads = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    for (guint i = 0, count = MIN(lround(throng_look_count(look)), people->len); i < count; i++) {
        ThrongBox box = throng_mass_box(g_array_index(people, ThrongMass, i));
        g_array_append_val(heads, ((ThrongPoint){box.left + box.width / 2, box.top + HEAD_SHARE * box.height}));
    }
    return heads;
}
