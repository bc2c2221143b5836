#version 450
#extension GL_GOOGLE_include_directive : require
// As blocks.glsl, but a block whose objects are alike, and all get one verdict, is not opened: its
// users are copied into their instance list, and nothing else of its objects is read.
#define COPIES_BLOCKS
#include "common.glsl"
#include "simple.glsl"
#include "blocks.glsl"
#include "detail.glsl"
#include "lists.glsl"

shared uvec4 copies[THREADS]; // (first instance, count, place in the readback, verdict)

// A thread takes one column of a block's users. The block is one of this workgroup's.
const uint BLOCKS_A_TURN = THREADS / VC_USER_TEXELS;
#define COLUMN (THREAD % VC_USER_TEXELS)

uvec4 load_users(uint block) {
    uint address = vc_users_address(frame.block_capacity, group_index() * THREADS + block);
    return copies[block].y == 0u ? uvec4(0u) : FETCH(blocks, address + COLUMN);
}

void put_user(uvec2 copy, uint row, uint user) {
    uint lane = row * VC_USER_TEXELS + COLUMN;
    if (lane < copy.y)
        window[copy.x - window_start + lane] = user;
}

void put_users(uint block, uvec4 users) {
    uvec2 copy = copies[block].xy;
    if (copy.y == 0u)
        return;
    put_user(copy, 0u, users.x);
    put_user(copy, 1u, users.y);
    put_user(copy, 2u, users.z);
    put_user(copy, 3u, users.w);
}

// Four blocks at a time, so that few fetches wait for another.
void copy_users() {
    for (uint first = THREAD / VC_USER_TEXELS; first < THREADS; first += 4u * BLOCKS_A_TURN) {
        uvec4 at = first + BLOCKS_A_TURN * uvec4(0u, 1u, 2u, 3u);
        uvec4 x = load_users(at.x), y = load_users(at.y), z = load_users(at.z), w = load_users(at.w);
        put_users(at.x, x);
        put_users(at.y, y);
        put_users(at.z, z);
        put_users(at.w, w);
    }
}

void report_users() {
    for (uint block = THREAD / VC_USER_TEXELS; block < THREADS; block += BLOCKS_A_TURN) {
        uvec4 copy = copies[block], users = load_users(block);
        for (uint lane = COLUMN; lane < copy.y; lane += VC_USER_TEXELS, users = users.yzwx)
            list_visible(copy.z + lane, users.x, copy.w);
    }
}

// For a block that is all in view. Its verdict is 0 if its objects need a look each.
Source as_one(uint block) {
    Source source = NO_SOURCE;
    uvec4 likeness = FETCH(blocks, vc_likeness_address(frame.block_capacity, block));
    if (likeness.x == VC_NONE)
        return source;
    uvec4 mesh = FETCH(meshes, likeness.x);
    Box box = block_box(FETCH(blocks, 2u * block), FETCH(blocks, 2u * block + 1u), 0u);
    uint lod = common_lod(box, mesh, uintBitsToFloat(likeness.z));
    if (lod == VC_NONE || has(mesh.y, VC_HAS_ITEMS))
        return source;

    vec3 forward = frame.eyes[0].forward.xyz;
    source.verdict = lod | HAS_LOD;
    source.lod = lod_of(mesh, lod);
    source.object.w = likeness.y;
    source.depth = depth_order(dot(box.center, forward) - taxicab(forward * box.axes));
    source.list = find_list(source.lod, likeness.y);
    if (frame.hysteresis > 0.0)
        rewrite_verdicts(block, 0u, source.verdict);
    return source;
}

void main() {
    begin_tally();
    uint block = thread_index(), entry = block < frame.block_count ? look_at(block) : VC_NONE;
    Source source = entry != VC_NONE && has(entry, IS_INSIDE) ? as_one(block) : NO_SOURCE;
    uint count = source.list.x == VC_NONE ? 0u : FETCH(blocks, 2u * block + 1u).w;
    entry = source.verdict == 0u && window_start == 0u ? entry : VC_NONE;
    uint open_place = tally(VC_OPEN_BLOCKS, uint(entry != VC_NONE));

    uint place = reserve(source.list.x, count, source.depth);
    copies[THREAD] =
        uvec4(source.list.y + place, count, report(VC_OBJECT_VISIBLE, count), source.verdict);
    report(VC_COPIED, count);
    source.opens_list = place == 0u;
    add_items(source);
    list_open_block(open_place, entry);

    copy_users();
    if (frame.report_capacity != 0u)
        report_users();
}
