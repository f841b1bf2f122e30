/* Cutting a picture into the tiles that a network looks at. People of about one size share a tile, which is scaled
 * so that they reach the network at a size that it knows well. Where no one is, nothing is spent. */
#pragma once

#include <glib.h>

#include "core/geometry.h"

/* The sides of a network's input are multiples of this. */
enum {
    THRONG_INPUT_STEP_PX = 32,
    THRONG_MET_SIZES = 12,
};

typedef struct {
    int width, height;
} ThrongInputSize;

typedef struct {
    int left, top, width, height; /* even, and inside the picture */
    ThrongInputSize input;        /* the tile is scaled to fit this */
} ThrongTile;

/* The sizes of input that the network was given lately, the latest first. Start from zero. */
typedef struct {
    ThrongInputSize sizes[THRONG_MET_SIZES];
} ThrongMetSizes;

typedef struct {
    int width, height;          /* of the picture */
    ThrongInputSize fixed_size; /* zeros if the network takes any */
    double least_person_px;     /* how tall people must reach the network, whatever that costs */
    double affordable_px;       /* of input, in all: people are shown larger until this is used up */
    ThrongMetSizes *met;        /* is brought up to date */
} ThrongTiling;

/* Refills `tiles`, an array of ThrongTile, so that each of `people`, an array of ThrongBox that is reordered, lies
 * whole in one. Returns the pixels of input that they take. */
double throng_plan_tiles(const ThrongTiling *tiling, GArray *people, GArray *tiles);
