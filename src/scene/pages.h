/* An array in pages. It grows without copying its items, and wastes less than a page. */
#ifndef VC_PAGES_H
#define VC_PAGES_H

#include "base/bits.h"
#include "base/memory.h"

#define VC_PAGE_BYTES 32768u

/* Each call is told the size of an item, so that finding one divides by a constant. */
typedef struct vc_pages {
    VC_ARRAY(char *) table;
    uint32_t count; /* of items */
} vc_pages;

VC_INLINE uint32_t vc_items_a_page(size_t size) {
    return VC_PAGE_BYTES / (uint32_t)size;
}

VC_INLINE void *vc_pages_at(const vc_pages *pages, uint32_t index, size_t size) {
    return pages->table.items[index / vc_items_a_page(size)] + index % vc_items_a_page(size) * size;
}

bool vc_pages_add(const viscull_allocator *allocator, vc_pages *pages);

/* Makes room for `total` items in all. False if there is no memory. */
VC_INLINE bool vc_pages_reserve(const viscull_allocator *allocator, vc_pages *pages, size_t total,
                                size_t size) {
    while ((size_t)pages->table.count * vc_items_a_page(size) < total)
        if (!vc_pages_add(allocator, pages))
            return false;
    return true;
}

/* Gives back the pages that hold no item, but for one. */
void vc_pages_trim(const viscull_allocator *allocator, vc_pages *pages, size_t size);

void vc_pages_release(const viscull_allocator *allocator, vc_pages *pages);
size_t vc_pages_bytes(const vc_pages *pages);

#endif
