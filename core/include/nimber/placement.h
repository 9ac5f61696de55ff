#ifndef NIMBER_PLACEMENT_H
#define NIMBER_PLACEMENT_H

#include "game.h"

#endif
