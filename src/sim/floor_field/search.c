#include "sim/floor_field/automaton.h"

typedef struct {
    int cell, first_step;
} Visit;

int throng_automaton_search(const ThrongAutomaton *automaton, const ThrongLattice *lattice, int from,
                            const ThrongLattice *wanted, bool vacant, int most, int *first_step) {
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Visit));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Visit visit = {from, 0};
    g_array_append_val(queue, visit);
    g_hash_table_add(seen, GINT_TO_POINTER(from));
    for (int i = 0; i < (int)queue->len && i < most; i++) {
        visit = g_array_index(queue, Visit, i);
        if (wanted->tiles[visit.cell].links &&
            (!vacant || (automaton->occupants[visit.cell] == THRONG_NONE &&
                         automaton->seats[visit.cell].left_s < automaton->world->time_s))) {
            *first_step = visit.first_step;
            return visit.cell;
        }
        for (int k = 0; k < THRONG_STEPS; k++) {
            int step = throng_step_nearest_first(k);
            Visit next = {visit.cell + lattice->stride[step], i ? visit.first_step : step};
            if (throng_lattice_linked(lattice, visit.cell, step) && g_hash_table_add(seen, GINT_TO_POINTER(next.cell)))
                g_array_append_val(queue, next);
        }
    }
    return -1;
}
