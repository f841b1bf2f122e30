#include "pipeline/audit.h"

#include <pthread.h>

#include "core/threads.h"
#include "counting/fixtures.h"

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void take_look(ThrongAudit *audit) {
    if (!audit->look.boxes) {
        ThrongPerspective sizes =
            audit->sizes ? throng_perspective_scaled(*audit->sizes, audit->shrink) : (ThrongPerspective){0};
        if (!throng_reference_look(audit->reference, &audit->full, audit->sizes ? &sizes : NULL, &audit->vacancy,
                                   audit->threads, &audit->look, &audit->error))
            return;
        throng_look_transform(&audit->look, 1.0 / audit->shrink, throng_scale(audit->shake, -1));
    }
    throng_look_keep(&audit->look, audit->region);
    throng_drop_fixtures(&audit->look, (ThrongBackdrop){&audit->picture.y, &audit->mask, audit->background},
                         audit->has_one_floor ? audit->sizes : NULL);
    audit->anchor.people = throng_look_count(&audit->look);
}

static void *look_in_turn(void *opaque) {
    ThrongAudit *audit = opaque;
    throng_give_way();
    pthread_mutex_lock(&turn);
    if (!audit->is_unwanted)
        take_look(audit);
    pthread_mutex_unlock(&turn);
    audit->is_done = true;
    return NULL;
}

void throng_audit_start(ThrongAudit *audit, bool in_background) {
    if (in_background)
        audit->thread = g_thread_new("audit", look_in_turn, audit);
    else
        take_look(audit);
}

bool throng_audit_has_ended(ThrongAudit *audit) {
    if (audit->thread && audit->is_done)
        g_thread_join(g_steal_pointer(&audit->thread));
    return !audit->thread;
}

void throng_audit_free(ThrongAudit *audit) {
    if (!audit)
        return;
    audit->is_unwanted = true;
    if (audit->thread)
        g_thread_join(audit->thread);
    throng_picture_clear(&audit->full);
    throng_picture_clear(&audit->picture);
    throng_plane_clear(&audit->mask);
    throng_vacancy_clear(&audit->vacancy);
    g_array_unref(audit->own);
    g_array_unref(audit->followed);
    throng_look_clear(&audit->look);
    g_free(audit);
}
