/* Giving one waiter a seat or an offer. */
#ifndef ENROLL_PROMOTION_H
#define ENROLL_PROMOTION_H

#include "store/place.h"

/* Stages a seat as a waiter gets it, and judges it. `incomplete` means that no linked classes would do. */
PRIVATE Verdict promotion_stage(Draft *draft, Place *place);

/* Replaces the staged seat with an offer of it. */
PRIVATE void promotion_offer(Draft *draft, Place *place);

/* Gives the staged seat, or an offer of it if the settings or linked classes call for one. */
PRIVATE void promotion_grant(Draft *draft, Place *place);

#endif
