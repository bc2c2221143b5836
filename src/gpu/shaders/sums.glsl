// Prefix sums, which keep the drawn clusters in the order of their items.

// ---- Within a workgroup ------------------------------------------------------------------------

const uint ROW = 8u;
shared uint terms[THREADS], row_sums[THREADS / ROW];

// Every thread begins, and then adds its term. A barrier must follow each.
void begin_terms() {
    if (THREAD < THREADS / ROW)
        row_sums[THREAD] = 0u;
}

void add_term(uint term) {
    terms[THREAD] = term;
    if (term != 0u)
        atomicAdd(row_sums[THREAD / ROW], term);
}

// Of the threads before this one. With loops of a fixed length, no load waits for another.
uint sum_before() {
    uint sum = 0u;
    for (uint i = 0u; i < ROW; i++)
        sum += terms[THREAD / ROW * ROW + i] * uint(i < THREAD % ROW);
    for (uint row = 0u; row < THREADS / ROW; row++)
        sum += row_sums[row] * uint(row < THREAD / ROW);
    return sum;
}

// ---- Across workgroups -------------------------------------------------------------------------
//
// Their totals of (clusters, indices) go into a Fenwick tree, so no pass is needed to scan them.
// Node n has those of the groups from n with its lowest bit cleared, up to but not including n.

const uint TREE_BITS = 2u * VC_LOADERS; // each loader of indices.comp reads two

// A thread takes each bit.
void add_to_sums(uint group, uvec2 total) {
    if (THREAD >= TREE_BITS || total.x == 0u)
        return;
    uint node = (group >> THREAD | 1u) << THREAD;
    if (node > group && node < vc_divide_up(COUNTER(VC_JOBS), THREADS)) {
        atomicAdd(state[frame.sums + 2u * node], total.x);
        atomicAdd(state[frame.sums + 2u * node + 1u], total.y);
    }
}

// Over all bits, these add up to the totals of the groups before one. Node 0 is always empty.
uvec2 sums_before(uint group, uint bit) {
    return load_pair(frame.sums, has(group, 1u << bit) ? group >> bit << bit : 0u);
}
