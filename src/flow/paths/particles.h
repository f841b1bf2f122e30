/* Particle advection: particles are laid on the people of one slice of the field and carried through the next ones.
 * A particle follows only the people near it who go its way, so it keeps to its own stream in a counterflow. */
#pragma once

#include "core/field.h"
#include "core/neighbours.h"
#include "flow/paths/trail.h"

static inline bool throng_parcel_moves(const ThrongParcel *parcel) {
    return parcel->vx * parcel->vx + parcel->vy * parcel->vy >= THRONG_MOVING_M_S * THRONG_MOVING_M_S;
}

/* For an array of ThrongParcel. */
ThrongNeighbours *throng_parcel_neighbours(const GArray *parcels, double reach_m);
/* Appends to `tracklets` the trails of the particles that get somewhere between slice `first` and `end`. */
void throng_particles_advect(const ThrongField *field, int first, int end, GArray *tracklets);
