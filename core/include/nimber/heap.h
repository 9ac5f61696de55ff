#ifndef NIMBER_HEAP_H
#define NIMBER_HEAP_H

#include "game.h"

#endif
