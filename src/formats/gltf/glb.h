/* A glTF 2.0 document, written as one binary file. Its axes are right-handed metres with y up. */
#pragma once

#include "core/files/output.h"
#include "core/files/spill.h"
#include "core/json.h"

/* Start from throng_glb_new. */
typedef struct {
    json_t *json;
    ThrongSpill *bytes;
} ThrongGlb;

typedef struct {
    float x, y, z;
} ThrongVertex;

typedef enum {
    THRONG_GLB_VERTICES, /* floats */
    THRONG_GLB_COLOURS,  /* 16 bits, from 0 to 1 */
    THRONG_GLB_INDICES,  /* 32 bits */
    THRONG_GLB_TIMES,    /* floats */
    THRONG_GLB_KEYS,     /* floats */
    THRONG_GLB_WEIGHTS,  /* bytes, from 0 to 1 */
} ThrongGlbData;

/* Our ground's y runs away from the viewer, which is glTF's -z. */
static inline ThrongVertex throng_glb_place(ThrongPoint at, double height_m) {
    return (ThrongVertex){(float)at.x, (float)height_m, (float)-at.y};
}

ThrongGlb throng_glb_new(void);
void throng_glb_clear(ThrongGlb *glb);
/* Appends `item`, which it takes over, to a top-level list such as "nodes", and returns its index. */
int throng_glb_add(ThrongGlb *glb, const char *list, json_t *item);
/* Stores `count` elements of `width` numbers each, and returns their accessor. */
int throng_glb_store(ThrongGlb *glb, ThrongGlbData kind, const void *data, int count, int width);
/* `colour` is 0xRRGGBB in sRGB; it multiplies the vertices' own. */
int throng_glb_material(ThrongGlb *glb, const char *name, unsigned colour, bool glows);
/* 0 is red. From 0 to 1, as glTF wants it: linear. */
double throng_glb_channel(unsigned colour, int channel);
json_t *throng_glb_floats(const float *values, int count);
/* A turn about the upright axis, of something whose front is +z, so that it faces our `heading` in radians. */
void throng_glb_turn(double heading, float *quaternion);
/* `output` is a single file. */
bool throng_glb_write(ThrongGlb *glb, const ThrongOutput *output, ThrongError *error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongGlb, throng_glb_clear)
