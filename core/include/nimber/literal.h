/* Reading a state or a label from text. nimber_state_print does the reverse. */
#ifndef NIMBER_LITERAL_H
#define NIMBER_LITERAL_H

#include "context.h"

/* Appends the encoded state that a Lua literal spells: a decimal integer, a boolean, a string in
   quotes, or a table of those. Other text is a NIMBER_STATE failure, and appends nothing. */
NIMBER_API nimber_status nimber_state_parse(nimber_buffer *out, const char *text, size_t size);

#endif
