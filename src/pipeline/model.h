/* What a survey learnt of a scene. */
#pragma once

#include "detect/learnt/training.h"
#include "detect/model/convention.h"
#include "detect/model/trust.h"
#include "detect/reference/reference.h"
#include "foreground/background.h"
#include "formats/scene/scene_file.h"
#include "scene/split_screen.h"
#include "throng/stream.h"

/* A look of the survey's. If the stream meets the same frame, it has an audit for nothing. */
typedef struct {
    double time_s;
    ThrongDigest digest;
    ThrongReferenceLook look;
} ThrongSurveyedLook;

/* Pixels are working pixels, the footage's divided by `shrink`, except in `camera`. */
struct ThrongModel {
    ThrongFootage footage; /* owns its name */
    double picture_frames; /* for how many frames each picture shows: more than 1 if they are repeated */
    int shrink;
    ThrongBackground background;
    ThrongImagePlane region;
    ThrongPanes panes;
    ThrongPerspective perspective;
    double size_uncertainty; /* of the perspective, as a share */
    ThrongVerticals verticals;
    bool is_sized; /* false if neither people nor the user's files told their size: it is then a guess */
    bool saw_people;
    bool is_stored;              /* it comes from --survey */
    ThrongReference reference;   /* zeroed if there are no weights */
    ThrongVacancy vacancy;       /* as the survey's looks left it */
    ThrongNetwork *network;      /* that of --model, or NULL */
    ThrongConventionTrial trial; /* of that network, as far as the survey took it */
    ThrongTrust trust;           /* in it, likewise */
    ThrongCamera camera;
    ThrongBodySizes bodies;
    ThrongPerceptron *perceptron; /* NULL unless it is sized */
    double covered;               /* the mean share of the picture that people covered in the first window */
    GArray *looks;                /* of ThrongSurveyedLook */
    ThrongScene *scene;
    GPtrArray *warnings;
    char *misfit_warning; /* among them, the one that a stored survey did not fit; or NULL */
    double cpu_s;
};

/* The time between the frames that are analysed, of footage with so many pictures a second. */
double throng_step_s(double pictures_a_s);

/* Whether the options name the very network that the survey had. */
bool throng_model_has_network(const ThrongModel *model, const ThrongOptions *options);

/* A view of the frame's planes. Fails if they cannot be a picture of the footage. */
bool throng_frame_picture(const ThrongFrame *frame, const ThrongFootage *footage, ThrongPicture *picture,
                          ThrongError *error);
/* Checks only its number and time. */
bool throng_frame_check(const ThrongFrame *frame, const ThrongFootage *footage, ThrongError *error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongModel, throng_model_free)
