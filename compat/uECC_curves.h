/* Which of micro-ecc's curves motecrypt has. Include uECC.h, not this file.
 *
 * To add a curve, give it a block like that of secp256r1, with a new number, and name its row in
 * MOTE_UECC_CURVES. */
#ifndef MOTECRYPT_UECC_CURVES_H
#define MOTECRYPT_UECC_CURVES_H

/* A handle is a small number, so it is the same in every file and refers to no code. */
struct uECC_Curve_t;
typedef const struct uECC_Curve_t *uECC_Curve;

#ifndef uECC_SUPPORTS_secp256r1
#define uECC_SUPPORTS_secp256r1 1
#endif
#if uECC_SUPPORTS_secp256r1
static inline __attribute__((always_inline, unused)) uECC_Curve uECC_secp256r1(void) {
    return (uECC_Curve)1;
}
#define MOTE_UECC_SECP256R1(row, argument) row(uECC_secp256r1, p256, P256, argument)
#else
#error "uECC_SUPPORTS_secp256r1 is 0, but secp256r1 is the only curve that motecrypt has"
#endif

/* Expands row(handle function, motecrypt's name, that name in capitals, argument) for each curve.
 */
#define MOTE_UECC_CURVES(row, argument) MOTE_UECC_SECP256R1(row, argument)

/* Asking for any other curve, by option or by call, stops the build. */
#ifndef uECC_SUPPORTS_secp160r1
#define uECC_SUPPORTS_secp160r1 0
#elif uECC_SUPPORTS_secp160r1
#error "motecrypt lacks secp160r1: set uECC_SUPPORTS_secp160r1 to 0"
#endif
#define uECC_secp160r1() _Pragma("GCC error \"motecrypt lacks secp160r1: use secp256r1\"") NULL

#ifndef uECC_SUPPORTS_secp192r1
#define uECC_SUPPORTS_secp192r1 0
#elif uECC_SUPPORTS_secp192r1
#error "motecrypt lacks secp192r1: set uECC_SUPPORTS_secp192r1 to 0"
#endif
#define uECC_secp192r1() _Pragma("GCC error \"motecrypt lacks secp192r1: use secp256r1\"") NULL

#ifndef uECC_SUPPORTS_secp224r1
#define uECC_SUPPORTS_secp224r1 0
#elif uECC_SUPPORTS_secp224r1
#error "motecrypt lacks secp224r1: set uECC_SUPPORTS_secp224r1 to 0"
#endif
#define uECC_secp224r1() _Pragma("GCC error \"motecrypt lacks secp224r1: use secp256r1\"") NULL

#ifndef uECC_SUPPORTS_secp256k1
#define uECC_SUPPORTS_secp256k1 0
#elif uECC_SUPPORTS_secp256k1
#error "motecrypt lacks secp256k1: set uECC_SUPPORTS_secp256k1 to 0"
#endif
#define uECC_secp256k1() _Pragma("GCC error \"motecrypt lacks secp256k1: use secp256r1\"") NULL

#endif
