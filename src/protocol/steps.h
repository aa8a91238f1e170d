/* Step calls, by the outputs that they write. Each runs work, and closes the job when it ends.
 * They take the output widths, because a wiped job no longer knows its curve. */
#ifndef MOTE_PROTOCOL_STEPS_H
#define MOTE_PROTOCOL_STEPS_H

#include "protocol/job.h"

enum { MOTE_UNCOMPRESSED = 0x04 };

/* Writes K, and the plain point. */
mote_status mote_step_key_pair(mote_engine *e, mote_job_work *work, uint8_t *private_key,
                               uint8_t order_bytes, uint8_t *public_key, uint8_t field_bytes);

/* Writes the plain point. */
mote_status mote_step_public_key(mote_engine *e, mote_job_work *work, uint8_t *public_key,
                                 uint8_t field_bytes);

/* Writes X. */
mote_status mote_step_secret(mote_engine *e, mote_job_work *work, uint8_t *secret,
                             uint8_t field_bytes);

/* Writes Y and Z. */
mote_status mote_step_signature(mote_engine *e, mote_job_work *work, uint8_t *signature,
                                uint8_t order_bytes);

/* Writes nothing: the status is the result. */
mote_status mote_step_verdict(mote_engine *e, mote_job_work *work);

#endif
