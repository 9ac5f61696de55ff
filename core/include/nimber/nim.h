/* Nim. The state is the size of one heap, and a move's label is the amount taken. */
#ifndef NIMBER_NIM_H
#define NIMBER_NIM_H

#include "game.h"

NIMBER_API nimber_status nimber_nim_new(nimber_context *context, nimber_game **game);

#endif
