/* What the fuzzers feed: every reader of outside bytes in the core. */
#ifndef NIMBER_TESTS_FUZZ_TARGET_H
#define NIMBER_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* The first byte picks the reader. Aborts if one breaks a promise. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
