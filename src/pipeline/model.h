/* What a survey learnt of a scene. */
#pragma once

#include "detect/learnt/training.h"
#include "foreground/background.h"
#include "formats/scene/scene_file.h"
#include "throng/stream.h"

/* The uncertainty of people's size when the survey saw no one. */
#define THRONG_GUESSED_SIZE 0.6

/* Pixels are working pixels, the footage's divided by `shrink`, except in `camera`. */
struct ThrongModel {
    ThrongFootage footage; /* owns its name */
    double picture_frames; /* for how many frames each picture shows: more than 1 if they are repeated */
    int shrink;
    ThrongBackground background;
    ThrongImagePlane region;
    ThrongPerspective perspective;
    double size_uncertainty; /* of the perspective, as a share */
    ThrongCamera camera;
    ThrongBodySizes bodies;
    double largest_crowd; /* the area of a large blob, in lone people */
    bool is_colourless;
    ThrongPerceptron *perceptron;
    double covered;  /* the mean share of the picture that people covered in the first window */
    double usual_px; /* the height of a person */
    ThrongScene *scene;
    GPtrArray *warnings;
    double cpu_s;
};

/* A view of the frame's planes. Fails if they cannot be a picture of the footage. */
bool throng_frame_picture(const ThrongFrame *frame, const ThrongFootage *footage, ThrongPicture *picture,
                          ThrongError *error);
/* Checks only its number and time. */
bool throng_frame_check(const ThrongFrame *frame, const ThrongFootage *footage, ThrongError *error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongModel, throng_model_free)
