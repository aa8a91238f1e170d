/* K times the affine point, by Hamburg's ladder with randomised coordinates.
 * Needs:   0 < K < n, and a point on the curve.
 * Gives:   the plain point, checked against the curve. K is lost.
 * Timing:  the same for all K and all points. */
#ifndef MOTE_CURVE_LADDER_H
#define MOTE_CURVE_LADDER_H

#include "field/engine.h"

/* Call with e->phase at 0, and then until it stops giving MOTE_AGAIN. */
mote_status mote_ladder_step(mote_engine *e);

#endif
