#ifndef NIMBER_CHOMP_H
#define NIMBER_CHOMP_H

#include "game.h"

#endif
