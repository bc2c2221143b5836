/* The data that the planner and the kernels share. It is both C and GLSL, so the two cannot
 * disagree about a size or a bit. */
#ifndef VC_LAYOUT_H
#define VC_LAYOUT_H

#ifdef VULKAN
#define vc_uint uint
#define vc_uint4 uvec4
#define vc_float4 vec4
#define VC_SHARED
#define VC_NONE 0xffffffffu
VC_SHARED vc_uint vc_divide_up(vc_uint count, vc_uint by) {
    return count / by + (count % by == 0u ? 0u : 1u);
}
#else
#include "base/bits.h"
typedef uint32_t vc_uint, vc_uint4[4];
typedef float vc_float4[4];
typedef struct vc_gpu_eye vc_gpu_eye;
typedef struct vc_gpu_frame vc_gpu_frame;
#define VC_SHARED static inline
#endif

#define VC_THREADS 128u
#define VC_WIDE_THREADS 256u /* for devices that have them */
#define VC_LANES 32u         /* objects in a block */
#define VC_BLOCKS_A_GROUP (VC_THREADS / VC_LANES)
#define VC_SORTING_THREADS 131072u /* they fill a large GPU; with more items, they take turns */
#define VC_SEARCHERS 16u           /* threads that find an item's place in a merge */
#define VC_LOADERS 16u             /* threads that load the corners of a cluster */
#define VC_CLUSTERS_A_GROUP (VC_THREADS / VC_LOADERS)

/* Workgroups are folded into rows, so that no axis has more than `limit`. */
VC_SHARED vc_uint vc_group_rows(vc_uint groups, vc_uint limit) {
    return groups == 0u ? 1u : vc_divide_up(groups, limit);
}

/* ---- The scene -------------------------------------------------------------------------------
 *
 * Each part of it is a sheet: an array of texels of four words, which no binding's size limits.
 *
 * blocks    2 texels a block: (centre, layers), (extent, objects or VC_STRAY_BLOCK)
 *           then 1 a block: (the mesh if its objects are alike or VC_NONE, flags, least radius)
 *           then 8 a block whose objects are alike: their users, in order down the columns
 * objects   see viscull_field in gpu.glsl:
 *             0       (user, mesh, layers, flags below the object's index); no layers if it is gone
 *             1 to 3  (an axis of its transform, a coordinate of its bounds' centre in the world)
 *             4       (what floats left out of that centre, padding in pixels)
 *             5       (its bounds' extent in its own space, group)
 *             6       (their centre in its own space, section set)
 * traits    2 texels a group: (centre, radius), (what floats left out); then 8 planes a section set
 * meshes    a mesh:  (its LODs, their number and flags, least distance, greatest distance)
 *           a LOD:   (beyond, error, its parts, their number), (list, first instance) twice, the
 *                    second for mirrored objects
 *           a part:  (key, key for ghosts and through walls, its clusters, their number),
 *                    (index count, first index, base vertex, its mesh's box or VC_NONE)
 *           a batch: (key, list, first instance, part), one for each part that draws from a list
 *           a crew:  (its draw's key, first command, first batch, commands), (first rank, stride),
 *                    one for each workgroup that writes commands
 * geometry  a mesh's box: (centre), (extent)
 *           a cluster: (three pairs of half floats that bound it within that box, its data),
 *                      (its cone's axis and cutoff in 16 bits each, slack, sizes)
 *           its data: its vertices, four a texel; then a byte for each corner */
#define VC_FIELDS 7u
#define VC_USER_TEXELS (VC_LANES / 4u)

VC_SHARED vc_uint vc_likeness_address(vc_uint block_capacity, vc_uint block) {
    return 2u * block_capacity + block;
}

VC_SHARED vc_uint vc_users_address(vc_uint block_capacity, vc_uint block) {
    return 4u * block_capacity + VC_USER_TEXELS * block;
}

#define VC_STRAY_BLOCK VC_NONE /* its objects have nothing in common, so it is always opened */

#define VC_IS_MIRRORED 1u
#define VC_IS_GHOST 2u
#define VC_IS_THROUGH_WALLS 4u
#define VC_CLASSES 8u /* those three decide which draw an object is in */
#define VC_IS_ROUND 8u
#define VC_IS_PINNED 16u
#define VC_IS_UNBOUNDED 32u
#define VC_IS_WHOLE 64u /* its clusters say nothing of what is drawn */
#define VC_HAS_SECTIONS 128u
#define VC_INDEX_SHIFT 8u

#define VC_LOD_COUNT_BITS 255u
#define VC_HAS_ERRORS 256u
#define VC_HAS_ITEMS 512u        /* some part is not drawn from a list, even for ordinary objects */
#define VC_LONE_LIST 0x80000000u /* only one object can be in it */

#define VC_CLUSTER_TRIANGLES 128u
#define VC_CORNER_BITS 8u

/* ---- A draw's key, which orders the draws --------------------------------------------------- */

#define VC_KEY_MIRRORED 1u
#define VC_KEY_GHOST 2u
#define VC_KEY_MERGED 4u
#define VC_KEY_PULLED 8u
#define VC_KEY_COMPACTED (VC_KEY_MERGED | VC_KEY_PULLED)
#define VC_KEY_WINDOW_SHIFT 4u /* merged indices count from a multiple of half their range */
#define VC_KEY_WINDOWS 512u
#define VC_KEY_BUCKET_SHIFT 13u
#define VC_KEY_BLENDED 0x40000000u
#define VC_KEY_THROUGH_WALLS 0x80000000u
#define VC_KEY_ORDERED (VC_KEY_BLENDED | VC_KEY_THROUGH_WALLS) /* last, and back to front */

/* Whether mirrored triangles are turned round as they are compacted, to be sorted with the rest.
 * Opaque ones are not, since that changes how their depths round. */
VC_SHARED bool vc_unmirrors(vc_uint key) {
    return (key & VC_KEY_COMPACTED) != 0u && (key & VC_KEY_ORDERED) != 0u;
}

/* From a part's two keys and an object's flags. */
VC_SHARED vc_uint vc_draw_key(vc_uint plain, vc_uint special, vc_uint flags) {
    vc_uint key = (flags & (VC_IS_GHOST | VC_IS_THROUGH_WALLS)) == 0u ? plain : special;
    key |= (flags & VC_IS_GHOST) == 0u ? 0u : VC_KEY_GHOST | VC_KEY_BLENDED;
    key |= (flags & VC_IS_THROUGH_WALLS) == 0u ? 0u : VC_KEY_THROUGH_WALLS;
    return key | (vc_unmirrors(key) ? 0u : flags & VC_IS_MIRRORED);
}

/* Whether it is drawn from instance lists. If not, each part of each object is an item to sort. */
VC_SHARED bool vc_is_listed(vc_uint key) {
    return (key & (VC_KEY_COMPACTED | VC_KEY_ORDERED)) == 0u;
}

/* A command is the five words of an indexed indirect draw, and these. */
#define VC_COMMAND_USER 5u /* the instance list of a command that draws one object */
#define VC_COMMAND_REST 6u /* the draw count for a call that starts here */
#define VC_COMMAND_WORDS 7u

/* ---- A frame -------------------------------------------------------------------------------- */

/* The counters of a phase. The fates of objects, and those of clusters, go from best to worst. */
#define VC_OBJECT_VISIBLE 0u
#define VC_OBJECT_OCCLUDED 1u
#define VC_OBJECT_TOO_SMALL 2u
#define VC_OBJECT_OUTSIDE 3u
#define VC_CLUSTER_VISIBLE 4u
#define VC_CLUSTER_OCCLUDED 5u
#define VC_CLUSTER_FACING_AWAY 6u
#define VC_CLUSTER_OUTSIDE 7u
#define VC_OBJECT_UNBOUNDED 8u
#define VC_OPEN_BLOCKS 9u
#define VC_COMMANDS 10u
#define VC_ITEMS 11u
#define VC_JOBS 12u   /* clusters to test */
#define VC_COPIED 13u /* objects listed a block at a time */
#define VC_DRAWN_CLUSTERS 14u
#define VC_DRAWN_INDICES 15u
#define VC_TRIANGLES 16u
#define VC_COUNTERS 17u

/* Where the sizes of indirect dispatches are, in words. These two grow with counters, so each phase
 * has its own. That of the clusters is in a buffer apart, since no kernel may write the buffer
 * that launched it. */
#define VC_LAUNCH_OBJECTS 0u
#define VC_LAUNCH_INDICES 4u
#define VC_LAUNCH_WORDS 16u

VC_SHARED vc_uint vc_launch_word(vc_uint launch, bool is_early) {
    return launch + (is_early ? 0u : VC_LAUNCH_WORDS / 2u);
}

#define VC_ONLY_PHASE 0u
#define VC_EARLY_PHASE 1u
#define VC_LATE_PHASE 2u

#define VC_LOD_FINEST 0u
#define VC_LOD_ERROR 2u

#define VC_PYRAMID_COLUMNS 32u /* of a workgroup's cells, of which each thread has four */
#define VC_LEVELS_A_PASS 5u
#define VC_PYRAMID_LEVELS 13u
#define VC_TILE 4u /* cells on a side that are tested together; the top level is no wider */

/* A level of a pyramid is rows of quads, each of 2x2 cells. */
VC_SHARED vc_uint vc_cell_word(vc_uint quads_a_row, vc_uint x, vc_uint y) {
    return 4u * (y / 2u * quads_a_row + x / 2u) + y % 2u * 2u + x % 2u;
}

/* Planes and rows are of positions less the eye. */
struct vc_gpu_eye {
    vc_float4 position, rest; /* the second is what floats left out of the first */
    vc_float4 from_anchor;    /* its position less the point that section sets are relative to */
    vc_float4 forward;
    vc_float4 across[2];    /* pixels along each axis of the screen, times the depth */
    vc_float4 planes[14];   /* the four sides come first, and are scaled as `across` is */
    vc_float4 to_screen[4]; /* rows: cells of the pyramid across and down, nearness, the divisor */
    vc_float4 blur;         /* in cells, on each axis: a pixel, then how far any edge may stray */
    vc_uint4 levels[VC_PYRAMID_LEVELS]; /* width, height, first quad, quads in a row */
    vc_uint level_count;                /* 0 if nothing occludes */
    vc_uint plane_count, hidden_layers, perspective;
    float min_pixels, min_distance, max_distance, distance_scale;
    float error_limit, corner_cosine;
    vc_uint has_prepass; /* the pyramid has the depths of things that have yet to be drawn */
    vc_uint unused;
};

struct vc_gpu_frame {
    vc_gpu_eye eyes[2];
    vc_uint eye_count, phase, lod_mode;
    float hysteresis;

    vc_uint tests_clusters, reports, report_capacity;
    vc_uint row_bits; /* 2 to this power of groups are a row of an indirect dispatch */
    vc_uint multi_draw, draw_count;
    vc_uint page_bits;         /* 2 to this power of clusters fill the range of an index */
    vc_uint first_run, merges; /* the items that one workgroup sorts, and the passes after that */
    vc_uint item_capacity;

    vc_uint opens_all; /* every block, so that no kernel need test them */
    vc_uint block_count, block_capacity, first_section, section_sets;
    vc_uint first_batch, first_crew, crew_count;

    /* Where things are in the view's `state`, in words. These last from frame to frame: */
    vc_uint verdicts; /* a byte for each slot */
    vc_uint showing;  /* for each block, whether any of those has SHOWS */
    vc_uint old_history, new_history, history_mask; /* hashed bits: the clusters that showed */
    /* These start each phase at zero: */
    vc_uint counters;
    vc_uint lists; /* the length of each, and its nearest depth */
    vc_uint sums;  /* see sums.glsl */
    /* And these with anything: */
    vc_uint open_blocks; /* those to look into */
    vc_uint visible;     /* (user, LOD) for a readback */
};

#endif
