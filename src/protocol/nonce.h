/* Signing nonces by RFC 6979 with HMAC-SHA-256, hedged as in its section 3.6 where there is an RNG.
 * Needs:   an order of 256 bits at most.
 * Timing:  the same for all keys. */
#ifndef MOTE_PROTOCOL_NONCE_H
#define MOTE_PROTOCOL_NONCE_H

#include "field/engine.h"

/* Call with e->nonce_phase at 0. Each time that it gives MOTE_OK, K holds the sequence's next
 * candidate, which may be out of range. The registers below K are lost.
 * Register key holds the private key. The reduced digest follows it, and then 64 bytes of state. */
mote_status mote_nonce_step(mote_engine *e, uint8_t key);

#endif
