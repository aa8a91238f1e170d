/* The inside of a SHA-256 context, and the compression kernel. */
#ifndef MOTE_HASH_SHA256_INTERNAL_H
#define MOTE_HASH_SHA256_INTERNAL_H

#include "motecrypt/sha256.h"
#include "port/flash.h"

/* Where each part starts among a context's bytes. The state is big-endian, as in a digest. So is
 * the length, which counts the bits of whole blocks. That leaves its last byte free, to count the
 * bytes that wait in the block. */
enum {
    MOTE_SHA256_STATE = 0,
    MOTE_SHA256_BLOCK = 32,
    MOTE_SHA256_LENGTH = 96,
    MOTE_SHA256_WAITING = 103
};

/* Big-endian words. */
extern const uint8_t mote_sha256_initial_state[32];
/* Little-endian words. */
extern const uint8_t mote_sha256_round_constants[256];

/* Folds the block into the state. The block is lost: it holds the message schedule.
 * Timing: the same for all inputs. */
void mote_sha256_compress(uint8_t state[32], uint8_t block[64]);

/* Compresses the context's block, and counts it. */
void mote_sha256_take_block(mote_sha256_context *context);

/* Pads the message and writes its digest. Unlike mote_sha256_final, it wipes nothing.
 * Overlap: digest may be the context's block. */
void mote_sha256_finish(mote_sha256_context *context, uint8_t digest[32]);

#endif
