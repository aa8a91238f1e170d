// The board proves who it is by signing a challenge that the host has just drawn at random.
// Signing follows RFC 6979, so it needs no RNG. Use arduino_host.py, or send lines at 115200 baud:
//
//   provision PRIVATE_KEY   store the key, once; gives the public key
//   key                     gives the public key
//   sign CHALLENGE          gives a DER signature of LABEL and then the challenge, with SHA-256
#include <motecrypt.h>

#include "console.h"
#include "key_store.h"

// With this prefix, no caller can make the board sign a message of another kind.
const uint8_t LABEL[] = "motecrypt challenge 1:";

COMMAND void sign_challenge(const Request &request) {
    if (request.len < 16) {
        reply_error(F("short challenge: send at least 16 random bytes"));
        return;
    }
    uint8_t digest[MOTE_SHA256_SIZE];
    mote_sha256_context hash;
    mote_sha256_init(&hash);
    mote_sha256_update(&hash, LABEL, sizeof LABEL - 1);
    mote_sha256_update(&hash, request.data, request.len);
    mote_sha256_final(&hash, digest);

    KeyRecord record;
    uint8_t signature[MOTE_P256_SIGNATURE_SIZE], der[72];
    size_t der_len;
    if (load_key(record)) {
        if (mote_p256_sign(signature, record.private_key, digest, sizeof digest, NULL) == MOTE_OK &&
            mote_p256_signature_to_der(der, &der_len, signature) == MOTE_OK) {
            reply_ok(der, der_len);
        } else {
            reply_error(F("fault: try again"));
        }
    }
    mote_wipe(&record, sizeof record);
}

void setup() {
    Serial.begin(115200);
    Serial.println(F("ready"));
}

void loop() {
    Request request;
    if (read_request(request)) {
        if (request.is("provision")) {
            provision(request);
        } else if (request.is("key")) {
            send_public_key();
        } else if (request.is("sign")) {
            sign_challenge(request);
        } else {
            reply_error(F("unknown command: send provision, key or sign"));
        }
    }
    mote_wipe(&request, sizeof request);
}
