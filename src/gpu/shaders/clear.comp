#version 450
#extension GL_GOOGLE_include_directive : require
// Zeroes words of the state, since OpenGL ES has no call that does.
#include "common.glsl"

layout(binding = 4, std140) uniform Pass {
    uint first_word, word_count;
};

void main() {
    if (thread_index() < word_count)
        state[first_word + thread_index()] = 0u;
}
