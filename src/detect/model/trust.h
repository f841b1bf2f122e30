/* Whether the network of --model may stand in for the reference. It earns that by drawing the reference's boxes for
 * a crowd, and loses it with one look in which it does not. */
#pragma once

#include "detect/look.h"

/* Start from zero. */
typedef struct {
    double people; /* the most on whom the two have agreed in one look, since they last did not */
} ThrongTrust;

/* `boxes`, an array of ThrongDetection, are what the network found in the picture of the reference's `look`. */
void throng_trust_add(ThrongTrust *trust, const ThrongReferenceLook *look, const GArray *boxes);
bool throng_trust_is_earned(ThrongTrust trust);
