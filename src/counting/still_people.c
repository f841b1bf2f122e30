#include "counting/still_people.h"

#include "core/kernel.h"
#include "detect/evidence.h"

/* Between these shares of a body in the foreground, it passes from the audit to the follower. */
static const float FAINT_COVER = 0.1F, PLAIN_COVER = 0.35F;
/* Less than the background takes to absorb the floor that someone has left. */
static const double PASSING_S = 2.5;

typedef struct {
    ThrongBox body;
    ThrongPoint chest;
    float people;
    float audited_share, share; /* that is still: at the audit, and now */
    float covered_s;
} Still;

GArray *throng_still_people_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Still));
}

static float still_share(const ThrongImagePlane *mask, ThrongBox body) {
    return throng_unit((PLAIN_COVER - (float)throng_body_cover(mask, body)) / (PLAIN_COVER - FAINT_COVER));
}

void throng_still_people_take(GArray *still, const ThrongReferenceLook *look, const ThrongImagePlane *mask) {
    g_array_set_size(still, 0);
    for (guint i = 0; i < look->masses->len; i++) {
        ThrongMass mass = g_array_index(look->masses, ThrongMass, i);
        ThrongBox body = throng_mass_box(mass);
        float share = still_share(mask, body);
        if (share > 0)
            g_array_append_val(still,
                               ((Still){body, throng_plane_nearest(mask, mass.at), mass.people, share, share, 0}));
    }
}

double throng_still_people_update(GArray *still, const ThrongImagePlane *mask, double elapsed_s) {
    Still *all = (Still *)still->data;
    double people = 0;
    guint kept = 0;
    for (guint i = 0; i < still->len; i++) {
        Still one = all[i];
        one.share = fminf(still_share(mask, one.body), one.audited_share);
        one.covered_s = one.share > 0 ? 0 : one.covered_s + (float)elapsed_s;
        people += one.share * one.people;
        if (one.covered_s < PASSING_S)
            all[kept++] = one;
    }
    g_array_set_size(still, kept);
    return people;
}

void throng_still_people_draw(const GArray *still, double factor, ThrongMap *people) {
    for (guint i = 0; i < still->len; i++) {
        const Still *one = &g_array_index(still, Still, i);
        throng_map_row(people, (int)one->chest.y / people->cell_px)[(int)one->chest.x / people->cell_px] +=
            (float)factor * one->share * one->people;
    }
}
