/* NB_ASSERT states an invariant. The test builds check it, with -DNIMBER_CHECKED. It traps, since
   the core neither prints nor exits, and the sanitizers then show where. */
#ifndef NB_ASSERT_H
#define NB_ASSERT_H

#if defined NIMBER_CHECKED || defined __clang_analyzer__
#define NB_ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define NB_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
