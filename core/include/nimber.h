/* nimber: a solver of impartial games. A host includes this header and no other. */
#ifndef NIMBER_H
#define NIMBER_H

#include "nimber/chomp.h"
#include "nimber/context.h"
#include "nimber/game.h"
#include "nimber/heap.h"
#include "nimber/literal.h"
#include "nimber/loopy.h"
#include "nimber/match.h"
#include "nimber/misere.h"
#include "nimber/nim.h"
#include "nimber/opponent.h"
#include "nimber/partisan.h"
#include "nimber/period.h"
#include "nimber/placement.h"
#include "nimber/pool.h"
#include "nimber/position.h"
#include "nimber/queries.h"
#include "nimber/rules.h"
#include "nimber/saving.h"
#include "nimber/state.h"
#include "nimber/store.h"

#endif
