#version 450
#extension GL_GOOGLE_include_directive : require
// Longer runs leave less to merge, but at twice this length a few keep one core too busy.
#define THREADS VC_WIDE_THREADS
#include "sort.glsl"
