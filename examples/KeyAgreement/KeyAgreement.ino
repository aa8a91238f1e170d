// The board and the host agree a session key by ECDH. The board's key is fixed and the host draws a
// new one each time, so the board needs no RNG. Use arduino_host.py, or send lines at 115200 baud:
//
//   provision PRIVATE_KEY   store the key, once; gives the public key
//   key                     gives the public key
//   agree PUBLIC_KEY        sets session_key; gives a value that proves the board has it
//
// The host learns that it speaks to this board. The board learns nothing of the host: anyone can
// start a session or replay an old one. Whoever later reads the EEPROM can open recorded sessions.
#include <motecrypt.h>

#include "console.h"
#include "key_store.h"

const uint8_t LABEL[] = "motecrypt session 1";

// For the rest of your sketch. It is valid once "agree" has replied "ok", and is never sent.
uint8_t session_key[MOTE_SHA256_SIZE];

// One block of HKDF-Expand (RFC 5869). Block 1 has no previous block.
void expand(uint8_t *block, uint8_t number, const uint8_t *root, const uint8_t *previous) {
    mote_hmac_sha256_context hmac;
    mote_hmac_sha256_init(&hmac, root, MOTE_SHA256_SIZE);
    mote_hmac_sha256_update(&hmac, previous, previous ? MOTE_SHA256_SIZE : 0);
    mote_hmac_sha256_update(&hmac, LABEL, sizeof LABEL - 1);
    mote_hmac_sha256_update(&hmac, &number, 1);
    mote_hmac_sha256_final(&hmac, block);
}

// session_key and the proof are the two halves of 64 bytes of HKDF-SHA-256, salted with peer.
void start_session(const uint8_t *secret, const uint8_t *peer) {
    uint8_t root[MOTE_SHA256_SIZE], proof[MOTE_SHA256_SIZE];
    mote_hmac_sha256(root, peer, MOTE_P256_PUBLIC_KEY_SIZE, secret, MOTE_P256_SECRET_SIZE);
    expand(session_key, 1, root, NULL);
    expand(proof, 2, root, session_key);
    mote_wipe(root, sizeof root);
    reply_ok(proof, sizeof proof);
}

COMMAND void agree(const Request &request) {
    uint8_t peer[MOTE_P256_PUBLIC_KEY_SIZE], secret[MOTE_P256_SECRET_SIZE];
    if (mote_p256_import_public_key(peer, request.data, request.len) != MOTE_OK) {
        reply_error(F("not a public key: send a P-256 point or a SubjectPublicKeyInfo"));
        return;
    }
    KeyRecord record;
    if (load_key(record)) {
        if (mote_p256_ecdh(secret, record.private_key, peer, NULL) == MOTE_OK) {
            start_session(secret, peer);
        } else {
            reply_error(F("fault: try again"));
        }
    }
    mote_wipe(&record, sizeof record);
    mote_wipe(secret, sizeof secret);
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
        } else if (request.is("agree")) {
            agree(request);
        } else {
            reply_error(F("unknown command: send provision, key or agree"));
        }
    }
    mote_wipe(&request, sizeof request);
}
