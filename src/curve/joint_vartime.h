/* K times the base point plus U times a public key, on one chain of doublings.
 * Needs:   K < n and U < n; the key in Q1X and Q1Y, in affine form.
 * Gives:   the sum of curve/sum_vartime.h.
 * Timing:  varies. For public values only. */
#ifndef MOTE_CURVE_JOINT_VARTIME_H
#define MOTE_CURVE_JOINT_VARTIME_H

#include "field/engine.h"

/* Call with e->phase at 0, and then until it gives MOTE_OK. */
mote_status mote_joint_step_vartime(mote_engine *e);

#endif
