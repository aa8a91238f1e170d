/* The life of a job: open, start, advance, emit the outputs, close. */
#ifndef MOTE_PROTOCOL_JOB_H
#define MOTE_PROTOCOL_JOB_H

#include "field/engine.h"

enum { MOTE_STAGE_IDLE, MOTE_STAGE_FIRST };

/* Does one bounded piece of work. Gives MOTE_AGAIN, MOTE_OK or an error. */
typedef mote_status mote_job_work(mote_engine *e);

/* Makes an idle engine of the size bytes at job. */
mote_engine *mote_job_open(void *job, uint16_t size, mote_formulas *formulas, mote_flash constants);

/* Takes the job's RNG, which may be null. Gives false for one with no fill function. */
bool mote_job_set_rng(mote_engine *e, const mote_rng *rng);

/* Ends a start call, and gives status. A refused job is wiped, and keeps the reason for its step.
 */
mote_status mote_job_begin(mote_engine *e, mote_status status);

/* Runs work once, or to the end for a blocking job. */
mote_status mote_job_advance(mote_engine *e, mote_job_work *work, bool has_outputs);

/* Writes a register to out on MOTE_OK, nothing on MOTE_AGAIN, and zeros on an error. */
void mote_job_emit(mote_engine *e, mote_status status, uint8_t *out, uint8_t len, uint8_t from);

/* Ends a step call, and gives status. Wipes the stack, and the job unless it goes on. */
mote_status mote_job_close(mote_engine *e, mote_status status);

#endif
