/* Detections as different tools write them. */
#include "support/check.h"
#include "support/files.h"

#include "formats/tracks/mot_file.h"

typedef struct {
    int boxes;
    ThrongBox first;
    char said[sizeof((ThrongError *)NULL)->message]; /* the error or the first warning */
} Outcome;

static Outcome first_frame(const char *text, const char *classes) {
    Outcome outcome = {0};
    ThrongError error = {0};
    g_autoptr(ThrongMotFile) file = throng_mot_read(scratch_text("boxes.txt", text), 640, 480, classes, &error);
    g_autoptr(GArray) detections = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    ThrongRun *run = throng_run_new();
    run->input = (ThrongInput){.first_frame = 1, .last_frame = 1};
    if (file && throng_mot_take(file, 0, 1, detections) && throng_mot_finish(file, run, &error))
        outcome = (Outcome){.boxes = (int)detections->len, .first = g_array_index(detections, ThrongDetection, 0).box};
    g_strlcpy(outcome.said, run->warnings->len ? run->warnings->pdata[0] : error.message, sizeof outcome.said);
    throng_run_free(run);
    return outcome;
}

static void every_dialect_gives_the_one_person(G_GNUC_UNUSED void **state) {
    static const char *const cases[][3] = {
        {"1,-1,101,51,20,60,0.9,-1,-1,-1\n", NULL, ""},
        {"1,4,101,51,20,60,1,12.5,7.25,0\n", NULL, ""}, /* a place on the ground, and no class */
        {"1,4,101,51,20,60,0.9,0,-1\n", NULL, ""},
        {"1,4,101,51,20,60,0.9,2,-1\n", NULL, "are of class 2, which is not the usual number"},
        {"1,5,300,90,80,40,0,3,1\n1,4,101,51,20,60,1,1,0.8\n", "1", "1 of class 3"},
        {"1 5 300 90 80 40 0.8 2.0\n1 4 101 51 20 60 0.9 0.0\n", "0", "1 of class 2"},
        {"frame,xc,yc,w,h,conf\n1,111,81,20,60,0.9\n", NULL, ""},
        {"frame,id,cx,cy,w,h,conf\n1,4,111,81,20,60,0.9\n", NULL, ""},
        {"Bild,id,links,oben,Breite,Höhe,score\n1,4,101,51,20,60,0.9\n", NULL, ""},
        {"frame,xmin,ymin,xmax,ymax,confidence,class,name\n1,300,90,380,130,0.8,2,car\n1,101,51,121,111,0.9,0,person\n",
         NULL, "1 of class car"},
        {"frame,x,y,w,h,label\n1,300,90,80,40,Auto\n1,101,51,20,60,Mensch\n", "mensch", "1 of class auto"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = first_frame(cases[i][0], cases[i][1]);
        if (*cases[i][2])
            assert_contains(outcome.said, cases[i][2]);
        else
            assert_string_equal(outcome.said, "");
        assert_int_equal(outcome.boxes, 1);
        assert_memory_equal(&outcome.first, (&(ThrongBox){100, 50, 20, 60}), sizeof outcome.first);
    }
}

static void classes_and_columns_are_not_guessed(G_GNUC_UNUSED void **state) {
    static const char *const two = "1,4,101,51,20,60,0.9,0\n1,5,300,90,80,40,0.8,1\n";
    assert_contains(first_frame(two, NULL).said, "1 of class 0, 1 of class 1 (column 8); say which are people");
    assert_contains(first_frame(two, "person").said, "say which are people");
    assert_int_equal(first_frame(two, "all").boxes, 2);
    assert_int_equal(first_frame("1,4,101,51,20,60,1,12,7,0\n1,5,300,90,20,60,1,3.5,7,0\n", NULL).boxes, 2);
    assert_contains(first_frame("1,4,101,51,20,60,0.9,-1\n", "0").said, "has no classes");
    assert_contains(first_frame("frame,u,v,w,h,conf,id\n1,101,51,20,60,0.9,4\n", NULL).said, "does not name every");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_one_person),
        cmocka_unit_test(classes_and_columns_are_not_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
