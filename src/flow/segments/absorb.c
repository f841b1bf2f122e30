#include "flow/segments/absorb.h"

#include <glib.h>
#include <string.h>

#include "flow/segments/segments.h"

enum {
    LABELS = THRONG_MOST_SEGMENTS + 1
};

/* A blob is a tree of runs: stretches of one label within a row. */
typedef struct {
    int row, begin, end, label;
    int parent;
    /* The rest holds for the whole blob, at its root. */
    float bodies;
    int border[LABELS];
} Run;

/* Two runs of different labels that touch along `length` cells. */
typedef struct {
    int runs[2], length;
} Contact;

static int root_of(Run *runs, int run) {
    while (runs[run].parent != run)
        run = runs[run].parent = runs[runs[run].parent].parent;
    return run;
}

static void touch(Run *runs, GArray *contacts, int a, int b, int length) {
    if (runs[a].label == runs[b].label) {
        int root = root_of(runs, a);
        runs[root_of(runs, b)].parent = root;
    } else {
        g_array_append_vals(contacts, &(Contact){{a, b}, length}, 1);
    }
}

static void find_runs(const ThrongImagePlane *labels, GArray *list, GArray *contacts) {
    for (int y = 0, above = 0; y < labels->height; y++) {
        const uint8_t *row = throng_row(labels, y);
        int first = (int)list->len;
        for (int x = 0; x < labels->width;) {
            Run run = {.row = y, .begin = x, .label = row[x], .parent = (int)list->len};
            while (x < labels->width && row[x] == run.label)
                x++;
            run.end = x;
            Run *runs = (Run *)g_array_append_val(list, run)->data;
            if (run.begin > 0)
                touch(runs, contacts, run.parent - 1, run.parent, 1);
            for (; above < first && runs[above].begin < run.end; above++) {
                touch(runs, contacts, above, run.parent,
                      MIN(run.end, runs[above].end) - MAX(run.begin, runs[above].begin));
                if (runs[above].end > run.end)
                    break;
            }
        }
    }
}

static void measure(Run *runs, int count, const ThrongPerspective *perspective, double shares[LABELS]) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        ThrongPoint middle = {(runs[i].begin + runs[i].end) / 2.0, runs[i].row + 0.5};
        double bodies = (runs[i].end - runs[i].begin) /
                        (perspective->aspect * throng_square(throng_height_at_middle(perspective, middle)));
        runs[root_of(runs, i)].bodies += (float)bodies;
        shares[runs[i].label] += bodies;
        total += runs[i].label ? bodies : 0;
    }
    shares[0] = 0;
    for (int label = 1; label < LABELS && total > 0; label++) {
        shares[label] /= total;
        shares[0] = MAX(shares[0], shares[label]);
    }
}

/* Only a larger blob can absorb, so that two small ones do not swap labels for ever. */
static void measure_borders(Run *runs, const GArray *contacts) {
    for (guint i = 0; i < contacts->len; i++) {
        const Contact *contact = &g_array_index(contacts, Contact, i);
        Run *a = &runs[root_of(runs, contact->runs[0])], *b = &runs[root_of(runs, contact->runs[1])];
        if (a->bodies < b->bodies || (a->bodies == b->bodies && a < b))
            a->border[b->label] += contact->length;
        else
            b->border[a->label] += contact->length;
    }
}

static int absorber_of(const Run *blob, const double shares[LABELS]) {
    int best = blob->label, length = 0;
    for (int label = 0; label < LABELS; label++)
        length += blob->border[label];
    double most = 0;
    for (int label = 0; label < LABELS; label++) {
        double score = blob->border[label] ? (double)blob->border[label] / length + shares[label] : 0;
        best = score > most ? label : best;
        most = MAX(most, score);
    }
    return best;
}

void throng_absorb_blobs(ThrongImagePlane *labels, const ThrongPerspective *perspective, double least_bodies) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Run));
    g_autoptr(GArray) contacts = g_array_new(FALSE, FALSE, sizeof(Contact));
    /* Larger blobs settle first, so each round leaves fewer; the limit only bounds the cost of a contrived picture. */
    bool changed = true;
    for (int round = 0; changed && round < 16; round++) {
        find_runs(labels, g_array_set_size(list, 0), g_array_set_size(contacts, 0));
        Run *runs = (Run *)list->data;
        double shares[LABELS] = {0};
        measure(runs, (int)list->len, perspective, shares);
        measure_borders(runs, contacts);
        changed = false;
        for (int i = 0; i < (int)list->len; i++) {
            const Run *blob = &runs[root_of(runs, i)];
            int label = blob->bodies < least_bodies ? absorber_of(blob, shares) : blob->label;
            if (label != blob->label) {
                memset(throng_row(labels, runs[i].row) + runs[i].begin, label, runs[i].end - runs[i].begin);
                changed = true;
            }
        }
    }
}
