#include "flow/paths/particles.h"

enum {
    MOST_PARTICLES = 1000,
    PARTICLES_A_PERSON = 3
};

static const double REACH_M = 0.8;
/* The cosine of the widest angle at which people still go a particle's way. */
static const double SAME_WAY = 0.5;
/* Velocities this close are one crowd's jostling, whatever their directions, and must cancel. */
static const double JOSTLING_M_S = 0.7;
/* With fewer people than this to follow, a particle has left the crowd. */
static const double LEAST_PEOPLE = 0.03;

typedef struct {
    double people;
    ThrongPoint velocity, first_velocity;
    ThrongPoint *path;
    int count;
    bool stopped;
} Particle;

ThrongNeighbours *throng_parcel_neighbours(const GArray *parcels, double reach_m) {
    g_autofree ThrongPoint *places = g_new(ThrongPoint, parcels->len + 1);
    for (guint i = 0; i < parcels->len; i++)
        places[i] = g_array_index(parcels, ThrongParcel, i).at;
    return throng_neighbours_new(places, (int)parcels->len, reach_m);
}

static void keep_known(GArray *parcels) {
    guint kept = 0;
    for (guint i = 0; i < parcels->len; i++)
        if (!isnan(g_array_index(parcels, ThrongParcel, i).vx))
            g_array_index(parcels, ThrongParcel, kept++) = g_array_index(parcels, ThrongParcel, i);
    g_array_set_size(parcels, kept);
}

static GArray *lay_particles(const GArray *parcels, double slice_s, int slices) {
    g_autofree double *people = g_new(double, parcels->len + 1);
    double total = 0;
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        total += people[i] = throng_parcel_moves(parcel) ? parcel->people : 0;
    }
    throng_weights_sample(people, sizeof *people, (int)parcels->len,
                          (int)MIN(MOST_PARTICLES, 1 + PARTICLES_A_PERSON * total));
    GArray *particles = g_array_new(FALSE, FALSE, sizeof(Particle));
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        if (!(people[i] > 0))
            continue;
        Particle particle = {
            people[i], {parcel->vx, parcel->vy}, {parcel->vx, parcel->vy}, g_new(ThrongPoint, slices + 1), 1, false};
        particle.path[0] = throng_subtract(parcel->at, throng_scale(particle.velocity, slice_s / 2));
        g_array_append_val(particles, particle);
    }
    return particles;
}

/* The velocity is read half a step ahead, or particles would drift out of every bend. */
static void carry(const ThrongField *field, const GArray *parcels, GArray *particles) {
    double reach = MAX(REACH_M, field->grid.cell_m);
    g_autoptr(ThrongNeighbours) neighbours = throng_parcel_neighbours(parcels, reach);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < particles->len; i++) {
        Particle *particle = &g_array_index(particles, Particle, i);
        if (particle->stopped)
            continue;
        ThrongPoint at = particle->path[particle->count - 1], sum = {0, 0};
        ThrongPoint ahead = throng_add(at, throng_scale(particle->velocity, field->slice_s / 2));
        throng_neighbours_within(neighbours, ahead, reach, found);
        double people = 0, speed = throng_length(particle->velocity);
        for (guint k = 0; k < found->len; k++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, g_array_index(found, int, k));
            ThrongPoint velocity = {parcel->vx, parcel->vy}, apart = throng_subtract(parcel->at, ahead);
            if (throng_dot(velocity, particle->velocity) <= SAME_WAY * speed * throng_length(velocity) &&
                throng_distance(velocity, particle->velocity) > JOSTLING_M_S)
                continue;
            double weight = parcel->people * (1 - throng_dot(apart, apart) / (reach * reach));
            sum = throng_add(sum, throng_scale(velocity, weight));
            people += weight;
        }
        /* One that turns right round has been caught by the opposite stream. */
        particle->stopped = people < LEAST_PEOPLE || throng_dot(sum, particle->first_velocity) <= 0;
        if (!particle->stopped) {
            particle->velocity = throng_scale(sum, 1 / people);
            particle->path[particle->count++] = throng_add(at, throng_scale(particle->velocity, field->slice_s));
        }
    }
}

/* What flickers or waves in one place, such as a clock or a flag, carries no particle far or for long. */
static bool got_somewhere(const Particle *particle, double slice_s, int slices) {
    double moved = throng_distance(particle->path[0], particle->path[particle->count - 1]);
    return particle->count > MIN(2, slices) && moved >= THRONG_MOVING_M_S * slice_s * slices;
}

void throng_particles_advect(const ThrongField *field, int first, int end, GArray *tracklets) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autoptr(GArray) particles = NULL;
    double laid_s = 0;
    for (int slice = first; slice < end; slice++) {
        throng_field_parcels(field, slice, parcels);
        keep_known(parcels);
        if (!particles || !particles->len) {
            g_clear_pointer(&particles, g_array_unref);
            particles = lay_particles(parcels, field->slice_s, end - first);
            laid_s = field->start_s + slice * field->slice_s;
        }
        if (particles->len)
            carry(field, parcels, particles);
    }
    for (guint i = 0; particles && i < particles->len; i++) {
        Particle *particle = &g_array_index(particles, Particle, i);
        if (got_somewhere(particle, field->slice_s, end - first)) {
            double seconds = (particle->count - 1) * field->slice_s;
            ThrongTrail tracklet = throng_trail_new(particle->path, particle->count, false, particle->people * seconds);
            tracklet.times_s[0] = laid_s;
            tracklet.times_s[1] = laid_s + seconds;
            g_array_append_val(tracklets, tracklet);
        }
        g_free(particle->path);
    }
}
