/* The portable SHA-256 compression function. */
#include "hash/sha256_internal.h"
#include "port/contract.h"

#if !MOTE_AVR_KERNELS

enum { A, B, C, D, E, F, G, H, ROUNDS = 64 };

MOTE_INLINE uint32_t rotate(uint32_t word, uint8_t right) {
    return word >> right | word << (32 - right);
}

/* The block holds the last 16 words of the schedule. */
static uint8_t *slot(uint8_t *block, uint8_t round) {
    return block + (size_t)4 * (round % 16);
}

static uint32_t scheduled(uint8_t *block, uint8_t round) {
    const uint8_t *in = slot(block, round);
    return (uint32_t)in[0] << 24 | (uint32_t)in[1] << 16 | (uint32_t)in[2] << 8 | in[3];
}

static void extend_schedule(uint8_t *block, uint8_t round) {
    const uint32_t early = scheduled(block, round - 15U);
    const uint32_t late = scheduled(block, round - 2U);
    mote_sha256_store_word(slot(block, round),
                           scheduled(block, round - 16U) + scheduled(block, round - 7U) +
                               (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) +
                               (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10));
}

MOTE_NOINLINE void mote_sha256_compress(uint32_t state[8], uint8_t block[64]) {
    const mote_flash constants = MOTE_FLASH_ADDRESS(mote_sha256_round_constants);
    uint32_t v[MOTE_SHA256_STATE_WORDS];
    for (uint8_t i = A; i <= H; i++) {
        v[i] = state[i];
    }
    for (uint8_t round = 0; round < ROUNDS; round++) {
        if (round >= 16) {
            extend_schedule(block, round);
        }
        const uint32_t first = v[H] + (rotate(v[E], 6) ^ rotate(v[E], 11) ^ rotate(v[E], 25)) +
                               ((v[E] & v[F]) ^ (~v[E] & v[G])) +
                               mote_sha256_constant(constants, round) + scheduled(block, round);
        const uint32_t second = (rotate(v[A], 2) ^ rotate(v[A], 13) ^ rotate(v[A], 22)) +
                                ((v[A] & v[B]) | (v[C] & (v[A] | v[B])));
        for (uint8_t i = H; i > A; i--) {
            v[i] = v[i - 1];
        }
        v[E] += first;
        v[A] = first + second;
    }
    for (uint8_t i = A; i <= H; i++) {
        state[i] += v[i];
    }
    mote_wipe(v, sizeof v);
}

#endif
