#include "protocol/steps.h"

static void emit_pair(mote_engine *e, mote_status status, uint8_t *out, uint8_t len,
                      uint8_t first) {
    if (out != NULL) {
        mote_job_emit(e, status, out, len, first);
        mote_job_emit(e, status, out + len, len, first + 1U);
    }
}

static void emit_public_key(mote_engine *e, mote_status status, uint8_t *out, uint8_t field_bytes) {
    if (status != MOTE_AGAIN && out != NULL) {
        out[0] = status == MOTE_OK ? MOTE_UNCOMPRESSED : 0;
        emit_pair(e, status, out + 1, field_bytes, MOTE_X);
    }
}

mote_status mote_step_key_pair(mote_engine *e, mote_job_work *work, uint8_t *private_key,
                               uint8_t order_bytes, uint8_t *public_key, uint8_t field_bytes) {
    const mote_status status = mote_job_advance(e, work, private_key != NULL && public_key != NULL);
    mote_job_emit(e, status, private_key, order_bytes, MOTE_K);
    emit_public_key(e, status, public_key, field_bytes);
    return mote_job_close(e, status);
}

mote_status mote_step_public_key(mote_engine *e, mote_job_work *work, uint8_t *public_key,
                                 uint8_t field_bytes) {
    const mote_status status = mote_job_advance(e, work, public_key != NULL);
    emit_public_key(e, status, public_key, field_bytes);
    return mote_job_close(e, status);
}

mote_status mote_step_secret(mote_engine *e, mote_job_work *work, uint8_t *secret,
                             uint8_t field_bytes) {
    const mote_status status = mote_job_advance(e, work, secret != NULL);
    mote_job_emit(e, status, secret, field_bytes, MOTE_X);
    return mote_job_close(e, status);
}

mote_status mote_step_signature(mote_engine *e, mote_job_work *work, uint8_t *signature,
                                uint8_t order_bytes) {
    const mote_status status = mote_job_advance(e, work, signature != NULL);
    emit_pair(e, status, signature, order_bytes, MOTE_Y);
    return mote_job_close(e, status);
}

mote_status mote_step_verdict(mote_engine *e, mote_job_work *work) {
    return mote_job_close(e, mote_job_advance(e, work, true));
}
