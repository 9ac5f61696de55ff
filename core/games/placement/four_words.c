#define WORDS 4
#include "games/placement/search_body.h"

const nb_width *nb_four_words(void) {
    return &width;
}
