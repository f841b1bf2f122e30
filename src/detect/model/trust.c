#include "detect/model/trust.h"

#include "detect/reliability.h"

/* In one picture. Among fewer people the reference costs little, and it takes many looks to correct the boxes' size. */
static const double ENOUGH_PEOPLE = 15;

void throng_trust_add(ThrongTrust *trust, const ThrongReferenceLook *look, const GArray *boxes) {
    ThrongMatches matches = throng_boxes_match(look->boxes, boxes);
    /* Those of whom the reference saw only a head are missed too. */
    matches.people = MAX(matches.people, (float)throng_look_count(look));
    trust->people = throng_matches_agree(matches) ? MAX(trust->people, matches.matched) : 0;
}

bool throng_trust_is_earned(ThrongTrust trust) {
    return trust.people >= ENOUGH_PEOPLE;
}
