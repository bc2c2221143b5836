/* Holds the result of a cull against the picture that drawing everything gives. */
#ifndef TOOL_RENDER_JUDGE_H
#define TOOL_RENDER_JUDGE_H

#include "shot.h"

/* What the culler was asked for. */
typedef struct judge_rules {
    pattern samples;      /* where the picture must not change; at least one */
    double min_pixels;    /* an object that is narrower and lower on screen may be dropped */
    bool lod_by_distance; /* otherwise every object is drawn at LOD 0 */

    /* If this is given, it is the LOD of every object, by id, as the culler chose it by its error.
     * That error must be within `lod_error` pixels. A mesh with no errors still goes by distance.
     */
    const uint8_t *lods;
    double lod_error;
} judge_rules;

/* An object that was dropped, or one that was kept without some of its triangles. */
typedef struct wrong_cull {
    uint32_t object;
    uint64_t samples; /* how many they would own or tint */
    uint32_t x, y;    /* the pixel of one of them */
    bool was_kept;
} wrong_cull;

typedef struct verdict {
    const wrong_cull *wrong; /* by rising id; lasts until the judge's next verdict */
    uint32_t wrong_count;
    uint32_t wrong_lods;  /* kept at a LOD that the rules do not give, or with ranges outside it */
    uint32_t wrong_shows; /* kept, though the model hides them */

    /* Samples that a dropped object loses only to the host's rounding: a kept surface ties with it
     * in depth, or it no longer shows when the sample moves by 1/256 pixel. */
    uint64_t excused_samples;

    uint32_t visible; /* objects that own or tint a sample */

    /* The share is hidden_culled / hidden. Sum each over the views before dividing. */
    uint32_t hidden; /* objects in the frustum whose oriented boxes are hidden at pixel centres */
    uint32_t hidden_culled;
    uint64_t hidden_clusters, hidden_clusters_culled; /* the same, at each object's LOD */
} verdict;

typedef struct judge judge;

/* Draws the view once for each sample. The scene must not change while the judge lives. */
judge *judge_create(const model *scene, const shot *camera, const judge_rules *rules);
void judge_destroy(judge *referee);

/* May be called for any number of results. It draws again only if something visible is gone. */
verdict judge_cull(judge *referee, draw_list kept);

#endif
