#define WORDS 1
#include "games/placement/search_body.h"

const nb_width *nb_one_word(void) {
    return &width;
}
