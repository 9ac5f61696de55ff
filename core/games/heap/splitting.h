/* The next Grundy value of a game whose moves can split a heap. */
#ifndef NB_HEAP_SPLITTING_H
#define NB_HEAP_SPLITTING_H

#include "games/heap/taking.h"

typedef nb_taking nb_splitting;

#define nb_splitting_new nb_taking_new
#define nb_splitting_clear nb_taking_clear
#define nb_splitting_bytes nb_taking_bytes
#define nb_splitting_next nb_taking_next

#endif
