/* What the files of the match share. */
#ifndef NB_MATCH_H
#define NB_MATCH_H

#include "nimber/match.h"
#include "queries/play.h"

nimber_status nb_match_play(nimber_match *match, const nb_wanted *wanted,
                            const nimber_limits *limits);

#endif
