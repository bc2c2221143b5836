/* An explanation in words. */
#ifndef VC_REASONS_H
#define VC_REASONS_H

#include <viscull/viscull.h>

/* Fills in `text` from the rest. */
void vc_write_sentence(viscull_explanation *explanation);

#endif
