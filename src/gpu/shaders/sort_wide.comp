#version 450
#extension GL_GOOGLE_include_directive : require
// Longer runs leave less to merge. With 512, a few thousand items kept too few cores busy.
#define THREADS VC_WIDE_THREADS
#include "sort.glsl"
