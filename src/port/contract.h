/* Marks for contracts and secrecy. None of them emits code in firmware. */
#ifndef MOTE_PORT_CONTRACT_H
#define MOTE_PORT_CONTRACT_H

#ifdef MOTE_CHECK_CONTRACTS
#include <assert.h>
#define MOTE_REQUIRE(condition) assert(condition)
#else
#define MOTE_REQUIRE(condition) ((void)0)
#endif

/* A value that comes from a secret, and that is safe to branch on. Say why at each use. */
#define MOTE_DECLASSIFY(value) (value)

#define MOTE_STATIC_ASSERT(name, condition) typedef char mote_assert_##name[(condition) ? 1 : -1]

/* Keeps a function's frame below its caller's. There mote_wipe_stack reaches it, and the jobs of
 * successive calls share one stretch of stack under link-time optimisation. */
#ifdef __GNUC__
#define MOTE_NOINLINE __attribute__((noinline))
#else
#define MOTE_NOINLINE
#endif

#endif
