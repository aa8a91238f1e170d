/* The life of a job: open, begin, and step until the outputs are written. */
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

/* A shape says what an output holds: width bytes of a register, and what else. Step calls take one,
 * because a wiped job no longer knows its curve. */
enum { MOTE_AND_NEXT_REGISTER = 0x40, MOTE_WITH_PREFIX = 0x80, MOTE_UNCOMPRESSED = 0x04 };
#define MOTE_SHAPE(width, source) ((uint16_t)((uint16_t)(source) << 8 | (width)))

/* Writes the output on MOTE_OK, nothing on MOTE_AGAIN, and zeros on an error. */
void mote_job_emit(mote_engine *e, mote_status status, uint8_t *out, uint16_t shape);

/* Runs work once, or to the end for a blocking job, and emits the output. Wipes the stack, and the
 * job unless it goes on. */
mote_status mote_job_step(mote_engine *e, mote_job_work *work, uint8_t *out, uint16_t shape);

/* As mote_job_step, with no output: the status is the result. */
mote_status mote_job_step_verdict(mote_engine *e, mote_job_work *work);

/* As mote_job_step, with two outputs. */
mote_status mote_job_step_both(mote_engine *e, mote_job_work *work, uint8_t *out, uint16_t shape,
                               uint8_t *second, uint16_t second_shape);

#endif
