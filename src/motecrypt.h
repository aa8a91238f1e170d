/* motecrypt: public-key cryptography for the smallest processors. Include this header only. */
#ifndef MOTECRYPT_H
#define MOTECRYPT_H

#include "generated/curves/p256.h"
#include "motecrypt/common.h"
#include "motecrypt/hmac.h"
#include "motecrypt/sha256.h"

#endif
