#include "protocol/job.h"

#include "port/contract.h"
#include "port/wipe.h"

mote_engine *mote_job_open(void *job, uint16_t size, mote_formulas *formulas,
                           mote_flash constants) {
    mote_engine *e = job;
    mote_wipe(job, size);
    e->formulas = formulas;
    e->rng = NULL;
    e->constants = constants;
    e->size = size;
    e->words = (uint8_t)(mote_parameter(e, MOTE_PARAMETER_REGISTER_BYTES) / MOTE_WORD_BYTES);
    return e;
}

bool mote_job_set_rng(mote_engine *e, const mote_rng *rng) {
    e->rng = rng;
    return rng == NULL || rng->fill != NULL;
}

mote_status mote_job_begin(mote_engine *e, mote_status status) {
    if (status == MOTE_OK) {
        e->stage = MOTE_STAGE_FIRST;
    } else {
        mote_wipe(e, e->size);
        e->refusal = status;
    }
    mote_wipe_stack();
    return status;
}

MOTE_NOINLINE mote_status mote_job_advance(mote_engine *e, mote_job_work *work, bool has_outputs) {
    if (!has_outputs) {
        return MOTE_BAD_ARGUMENT;
    }
    if (e->stage == MOTE_STAGE_IDLE) {
        return e->refusal != MOTE_OK ? e->refusal : MOTE_BAD_ARGUMENT;
    }
    mote_status status = work(e);
    while (status == MOTE_AGAIN && e->blocking) {
        status = work(e);
    }
    return status;
}

MOTE_NOINLINE void mote_job_emit(mote_engine *e, mote_status status, uint8_t *out, uint8_t len,
                                 uint8_t from) {
    if (status == MOTE_OK) {
        mote_store(e, out, len, from);
    } else if (status != MOTE_AGAIN && out != NULL) {
        mote_wipe(out, len);
    }
}

mote_status mote_job_close(mote_engine *e, mote_status status) {
    if (status != MOTE_AGAIN) {
        e->refusal = MOTE_OK;
        mote_wipe(e, e->size);
    }
    mote_wipe_stack();
    return status;
}
