/* micro-ecc's one global RNG. Include uECC.h, not this file. */
#ifndef MOTECRYPT_UECC_RNG_H
#define MOTECRYPT_UECC_RNG_H

#include <motecrypt.h>

#if defined(uECC_POSIX) || defined(__unix__) || defined(__APPLE__)
#include <stdio.h>

static inline int mote_uecc_system_rng(uint8_t *dest, unsigned size) {
    FILE *device = fopen("/dev/urandom", "rb");
    if (device == NULL) {
        return 0;
    }
    /* Unbuffered, so that no copy of a key stays on the heap. */
    const int filled =
        setvbuf(device, NULL, _IONBF, 0) == 0 && fread(dest, 1, size, device) == size;
    fclose(device);
    return filled;
}
#define MOTE_UECC_DEFAULT_RNG mote_uecc_system_rng
#else
#define MOTE_UECC_DEFAULT_RNG NULL
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Writes size unpredictable bytes, and gives any value but 0 for success. */
typedef int (*uECC_RNG_Function)(uint8_t *dest, unsigned size);

/* Weak, so that every file which includes this header shares one. */
extern uECC_RNG_Function mote_uecc_rng_function;
__attribute__((weak)) uECC_RNG_Function mote_uecc_rng_function = MOTE_UECC_DEFAULT_RNG;

/* rng_function may be null. */
static inline __attribute__((unused)) void uECC_set_rng(uECC_RNG_Function rng_function) {
    mote_uecc_rng_function = rng_function;
}

static inline __attribute__((unused)) uECC_RNG_Function uECC_get_rng(void) {
    return mote_uecc_rng_function;
}

/* The global RNG as the fill of a mote_rng, whose success is 0. It fails if none is set. */
static inline int mote_uecc_fill(void *state, uint8_t *out, size_t len) {
    const uECC_RNG_Function function = mote_uecc_rng_function;
    (void)state;
    return function == NULL || function(out, (unsigned)len) == 0;
}

/* Gives the global RNG in storage, or null if none is set. */
static inline __attribute__((unused)) const mote_rng *mote_uecc_rng(mote_rng *storage) {
    storage->fill = mote_uecc_fill;
    storage->state = NULL;
    return mote_uecc_rng_function == NULL ? NULL : storage;
}

#ifdef __cplusplus
}
#endif

#endif
