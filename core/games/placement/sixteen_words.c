#define WORDS 16
#include "games/placement/search_body.h"

const nb_width *nb_sixteen_words(void) {
    return &width;
}
