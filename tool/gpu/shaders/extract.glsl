// Copies one sample of each pixel of `source` to where the CPU can read it on every API.
layout(std140, binding = 0) uniform Extraction {
    ivec2 corner;
    int index; // of the sample
    uint is_depth;
} extraction;

layout(location = 0) out vec4 bytes;

void main() {
    vec4 value = texelFetch(source, ivec2(gl_FragCoord.xy) + extraction.corner, extraction.index);
    bytes = extraction.is_depth != 0u ? unpackUnorm4x8(floatBitsToUint(value.x)) : value;
}
