/* The protocols on byte-code programs. Key generation, public keys and signing start as in the fast
 * profile. ECDH and verification leave their checks to the program, which saves flash. */
#ifndef MOTE_SMALL_PROTOCOLS_H
#define MOTE_SMALL_PROTOCOLS_H

#include "protocol/protocols.h"

mote_job_work mote_small_keygen_work;

/* For public keys and ECDH. */
mote_job_work mote_small_multiply_work;

mote_status mote_small_ecdh_start(mote_engine *e, const uint8_t *private_key, const uint8_t *peer,
                                  const mote_rng *rng);

mote_job_work mote_small_sign_work;

mote_status mote_small_verify_start(mote_engine *e, const uint8_t *signature,
                                    const uint8_t *public_key, const uint8_t *digest,
                                    size_t digest_len);
mote_job_work mote_small_verify_work_vartime;

#endif
