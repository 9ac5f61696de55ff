#ifndef NIMBER_PERIOD_H
#define NIMBER_PERIOD_H

#include "game.h"

#endif
