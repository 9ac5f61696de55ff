/* The memo's array is cut into pages. Each has the fewest bits for a state that its facts need:

       2, 4 or 8 bits       a place in the palette, which lists the first 255 different facts
       16, 32 or 64 bits    the fact itself

   A pointer to a page has the logarithm of that width in its low bits. A missing page is 0.

   Generated C has this text after that of base/bits.h. */
#ifndef NB_PAGES_H
#define NB_PAGES_H

#ifndef NB_BITS_H
#include "base/bits.h"
#endif

enum { NB_PAGE_BITS = 9, NB_PAGE_STATES = 1 << NB_PAGE_BITS };
enum { NB_PALETTE_WIDTH = 3, NB_FULL_WIDTH = 6, NB_WIDTH_MASK = 7 };
enum { NB_PALETTE_SIZE = 256, NB_PALETTE_HASH_BITS = 9 };

typedef struct nb_palette {
    _Atomic uint64_t facts[NB_PALETTE_SIZE];           /* the first is 0 */
    _Atomic uint8_t places[1 << NB_PALETTE_HASH_BITS]; /* by the hash of a fact */
} nb_palette;

/* The fact's spot among the places, or the free one where it would be. */
static inline _Atomic uint8_t *nb_find_place(nb_palette *palette, uint64_t fact) {
    for (uint64_t at = fact * UINT64_C(0x9E3779B97F4A7C15) >> (64 - NB_PALETTE_HASH_BITS);; at++) {
        _Atomic uint8_t *spot = &palette->places[at % (1U << NB_PALETTE_HASH_BITS)];
        unsigned place = NB_LOAD(*spot);
        if (place == 0 || NB_LOAD(palette->facts[place]) == fact) return spot;
    }
}

NB_ALWAYS_INLINE uint64_t nb_width_mask(unsigned width) {
    return UINT64_MAX >> (64 - (1U << width));
}

NB_ALWAYS_INLINE _Atomic uint64_t *nb_page_word(uintptr_t page, unsigned width, uint64_t number) {
    return (_Atomic uint64_t *)(page - width) + (number % NB_PAGE_STATES >> (6 - width));
}

NB_ALWAYS_INLINE uint64_t nb_page_get_at(const nb_palette *palette, uintptr_t page, unsigned width,
                                         uint64_t number) {
    uint64_t word = NB_LOAD(*nb_page_word(page, width, number));
    uint64_t entry = word >> (number << width) % 64 & nb_width_mask(width);
    return width <= NB_PALETTE_WIDTH ? NB_LOAD(palette->facts[entry]) : entry;
}

NB_ALWAYS_INLINE uint64_t nb_page_get(const nb_palette *palette, uintptr_t page, uint64_t number) {
    return page ? nb_page_get_at(palette, page, page & NB_WIDTH_MASK, number) : 0;
}

/* The same, but a page of the usual width is read with constants. */
NB_ALWAYS_INLINE uint64_t nb_page_get_usually(const nb_palette *palette, uintptr_t page,
                                              unsigned usual, uint64_t number) {
    if ((page - usual) & NB_WIDTH_MASK) return nb_page_get(palette, page, number);
    return nb_page_get_at(palette, page, usual, number);
}

/* Returns whether the entry was 0. Threads that write to one word at once may undo each other's
   entries, which only forgets. */
NB_ALWAYS_INLINE bool nb_page_set(uintptr_t page, unsigned width, uint64_t number, uint64_t entry) {
    _Atomic uint64_t *word = nb_page_word(page, width, number);
    unsigned shift = (number << width) % 64;
    uint64_t old = NB_LOAD(*word), mask = nb_width_mask(width) << shift;
    NB_STORE(*word, (old & ~mask) | entry << shift);
    return (old & mask) == 0;
}

/* A copy of what leads to the memo's array. It may grow stale, but never wrong. */
typedef struct nb_array_view {
    const _Atomic uintptr_t *pages;
    uint64_t page_count;
    nb_palette *palette;
    bool lacks_some; /* the memo has hashed some states */
} nb_array_view;

NB_ALWAYS_INLINE uintptr_t nb_array_page(const nb_array_view *view, uint64_t number) {
    uint64_t index = number >> NB_PAGE_BITS;
    return NB_RARELY(index >= view->page_count) ? 0 : NB_LOAD(view->pages[index]);
}

/* Without bounds, pairs go by their larger member first, so a small square has small numbers. */
NB_ALWAYS_INLINE uint64_t nb_number_of_pair(uint64_t first, uint64_t second) {
    return first < second ? second * second + first : first * first + first + second;
}

#endif
