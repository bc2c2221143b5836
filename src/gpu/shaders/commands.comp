#version 450
#extension GL_GOOGLE_include_directive : require
// A thread for each indirect command writes it. One that has nothing to draw is empty.
#include "common.glsl"
#include "window.glsl"

struct Command {
    uint index_count, instance_count, first_index, base_vertex, first_instance;
    uint user;
};

const Command EMPTY = Command(0u, 0u, 0u, 0u, 0u, 0u);

Command instanced(uint part, uint count, uint first, uint user) {
    uvec4 range = FETCH(meshes, part + 1u);
    // Without multi-draw the first instance must be 0, so the list is bound at an offset.
    return Command(range.x, count, range.y, range.z, frame.multi_draw > 1u ? first : 0u, user);
}

Command of_batch(uint index) {
    uvec4 batch = FETCH(meshes, frame.first_batch + index);
    return instanced(batch.w, load_pair(frame.lists, batch.y).x, batch.z, 0u);
}

// The first item with a key, and how many have it.
uvec2 find_items(uint key) {
    SEARCH(start, 0u, COUNTER(VC_ITEMS), FETCH(items, probe).x < key)
    SEARCH(stop, start, COUNTER(VC_ITEMS), FETCH(items, probe).x == key)
    return uvec2(start, stop - start);
}

Command of_item(uvec4 item, uint index) {
    if (vc_is_listed(item.x))
        return of_batch(item.z);
    return instanced(item.w, 1u, index * VC_COMMAND_WORDS + VC_COMMAND_USER,
                     viscull_field(item.z, 0u).x);
}

uint first_index(uint cluster) {
    return cluster < COUNTER(VC_DRAWN_CLUSTERS) ? FETCH(clusters, cluster).z
                                                : COUNTER(VC_DRAWN_INDICES);
}

Command of_clusters(uint key, uint rank) {
    SEARCH(start, 0u, COUNTER(VC_DRAWN_CLUSTERS), FETCH(clusters, probe).w < key)
    SEARCH(stop, start, COUNTER(VC_DRAWN_CLUSTERS), FETCH(clusters, probe).w == key)
    uint base_vertex = window_base(key);
    if (has(key, VC_KEY_PULLED)) {
        uint page = (start >> frame.page_bits) + rank << frame.page_bits;
        start = max(start, page);
        stop = min(stop, page + (1u << frame.page_bits));
        base_vertex = page << VC_CORNER_BITS;
    }
    if (start >= stop)
        return EMPTY;
    return Command(first_index(stop) - first_index(start), 1u, first_index(start), base_vertex, 0u,
                   0u);
}

void write_command(uint index) {
    SEARCH(next, 0u, frame.draw_count, FETCH(meshes, frame.first_draw + probe).y <= index)
    uvec4 draw = FETCH(meshes, frame.first_draw + next - 1u);
    uint key = draw.x, rank = index - draw.y, used = draw.w;
    Command command = EMPTY;
    if (has(key, VC_KEY_COMPACTED)) {
        command = of_clusters(key, rank);
    } else if (vc_is_listed(key) && frame.multi_draw == 1u) {
        command = of_batch(draw.z + rank);
    } else {
        uvec2 found = find_items(key);
        used = found.y;
        if (rank < used)
            command = of_item(FETCH(items, found.x + rank), index);
    }

    uint at = index * VC_COMMAND_WORDS;
    put(at, command.index_count);
    put(at + 1u, command.instance_count);
    put(at + 2u, command.first_index);
    put(at + 3u, command.base_vertex);
    put(at + 4u, command.first_instance);
    put(at + VC_COMMAND_USER, command.user);
    put(at + VC_COMMAND_REST, min(used - min(rank, used), frame.multi_draw));
    if (is_in_window(at)) {
        report(VC_TRIANGLES, command.index_count / 3u * command.instance_count);
        report(VC_INSTANCES, has(key, VC_KEY_COMPACTED) ? 0u : command.instance_count);
    }
}

void main() {
    begin_tally();
    if (thread_index() < frame.command_count)
        write_command(thread_index());
    end_tally();
}
