#include "hash/sha256_internal.h"
#include "port/contract.h"
#include "port/wipe.h"

enum { LENGTH_OFFSET = MOTE_SHA256_BLOCK_SIZE - 8 };

uint32_t mote_sha256_constant(mote_flash table, uint8_t index) {
    uint32_t word = 0;
    table += (size_t)4 * index;
    for (uint8_t i = 4; i != 0; i--) {
        word = word << 8 | MOTE_FLASH_BYTE(table + i - 1);
    }
    return word;
}

void mote_sha256_store_word(uint8_t out[4], uint32_t word) {
    out[0] = (uint8_t)(word >> 24);
    out[1] = (uint8_t)(word >> 16);
    out[2] = (uint8_t)(word >> 8);
    out[3] = (uint8_t)word;
}

static uint8_t filled(const mote_sha256_context *context) {
    return context->opaque[MOTE_SHA256_LENGTH] % MOTE_SHA256_BLOCK_SIZE;
}

static void compress(mote_sha256_context *context) {
    mote_sha256_compress(&context->opaque[MOTE_SHA256_STATE], mote_sha256_block(context));
}

void mote_sha256_init(mote_sha256_context *context) {
    const mote_flash initial = MOTE_FLASH_ADDRESS(mote_sha256_initial_state);
    mote_wipe(context, sizeof *context);
    for (uint8_t i = 0; i < MOTE_SHA256_STATE_WORDS; i++) {
        context->opaque[MOTE_SHA256_STATE + i] = mote_sha256_constant(initial, i);
    }
}

void mote_sha256_update(mote_sha256_context *context, const uint8_t *data, size_t len) {
    uint32_t *length = &context->opaque[MOTE_SHA256_LENGTH];
    while (len != 0) {
        uint8_t *to = mote_sha256_block(context) + filled(context);
        const uint8_t room = MOTE_SHA256_BLOCK_SIZE - filled(context);
        const uint8_t taken = len < room ? (uint8_t)len : room;
        for (uint8_t left = taken; left != 0; left--) {
            *to++ = *data++;
        }
        len -= taken;
        length[0] += taken;
        if (taken == room) {
            length[1] += length[0] == 0;
            compress(context);
        }
    }
}

MOTE_NOINLINE void mote_sha256_finish(mote_sha256_context *context, uint8_t digest[32]) {
    const uint32_t *length = &context->opaque[MOTE_SHA256_LENGTH];
    uint8_t *block = mote_sha256_block(context);
    uint8_t used = filled(context);

    block[used++] = 0x80;
    if (used > LENGTH_OFFSET) {
        mote_wipe(block + used, MOTE_SHA256_BLOCK_SIZE - used);
        compress(context);
        used = 0;
    }
    mote_wipe(block + used, LENGTH_OFFSET - used);
    mote_sha256_store_word(block + LENGTH_OFFSET, length[1] << 3 | (uint8_t)(length[0] >> 24) >> 5);
    mote_sha256_store_word(block + LENGTH_OFFSET + 4, length[0] << 3);
    compress(context);
    for (uint8_t i = 0; i < MOTE_SHA256_STATE_WORDS; i++, digest += 4) {
        mote_sha256_store_word(digest, context->opaque[MOTE_SHA256_STATE + i]);
    }
}

void mote_sha256_final(mote_sha256_context *context, uint8_t digest[32]) {
    mote_sha256_finish(context, digest);
    mote_wipe(context, sizeof *context);
    mote_wipe_stack();
}

void mote_sha256(uint8_t digest[32], const uint8_t *data, size_t len) {
    mote_sha256_context context;
    mote_sha256_init(&context);
    mote_sha256_update(&context, data, len);
    mote_sha256_final(&context, digest);
}
