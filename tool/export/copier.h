/* Copies from a glTF file to the output. An entry is copied when something that was copied refers
 * to it, and only the members and extensions that are understood. */
#ifndef TOOL_EXPORT_COPIER_H
#define TOOL_EXPORT_COPIER_H

#include "arrays.h"

typedef struct copier {
    gltf file;
    glb *out;
    uint32_t *places[GLTF_KINDS]; /* of each entry in the output, or GLTF_NONE */
    GHashTable *arrays;           /* from a key for what an accessor holds to its place */
} copier;

/* Close it even after a failure. */
bool copier_open(copier *from, source *files, glb *out, failure *why);
void copier_close(copier *from);

/* Fills in the empty object `copy` from an entry. */
typedef bool entry_copier(copier *from, const cJSON *json, cJSON *copy);

/* For an entry that refers to no other, such as a camera. */
entry_copier copy_leaf;

/* Copies the entry that the item refers to, unless that has been done. */
bool copy_entry(copier *from, const cJSON *item, gltf_kind kind, entry_copier *fill,
                uint32_t *place);

/* The same for a member, if `json` has it. `copy` gets that member, with the new index. */
bool copy_reference(copier *from, const cJSON *json, cJSON *copy, const char *name, gltf_kind kind,
                    entry_copier *fill);

/* Copies those of the named members that `json` has. */
void copy_members(const cJSON *json, cJSON *copy, const char *const *names);
#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether the output keeps an extension. */
bool copier_carries(const char *extension);

/* Gives the object an empty extension, and declares it as the file did. */
cJSON *copier_extend(copier *from, cJSON *copy, const char *extension);

/* The place of the accessor that was copied under the key, or GLTF_NONE. */
uint32_t copier_recall(const copier *from, const char *key);
void copier_remember(copier *from, const char *key, uint32_t place);

/* Adds some elements of an accessor, if it has them and the file can back them. */
bool copy_elements(copier *from, const accessor *values, selection chosen, array_use use,
                   uint32_t *place);

#endif
