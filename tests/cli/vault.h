/* A glTF file in which the parts that FRONT sees share all that can be shared with those behind the
 * wall. Every name of the latter has "secret" in it, and every array of theirs has VAULT_SECRET. */
#ifndef TESTS_CLI_VAULT_H
#define TESTS_CLI_VAULT_H

#include <stdbool.h>

#define VAULT_SECRET 0.3141592f

/* Writes vault.gltf, with vault.bin, paint.png and secret.png. If `packed`, all of the vertices are
 * in one meshopt stream. */
void write_vault(bool packed);

#endif
