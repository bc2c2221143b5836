// Every vertex shader ends here, so that a triangle has the same depths however it is drawn.
#extension GL_EXT_samplerless_texture_functions : require
#include "frame.glsl"

// An entry of `objects` is three rows of a transform, then their rests and the entry that is current.
layout(binding = 2) uniform utexture2D objects;
layout(binding = 3) uniform utexture2D vertices; // a position, then the object that has it alone

layout(location = 0) centroid out vec3 from_eye;
layout(location = 1) flat out uint object;
layout(location = 2) out vec3 from_eye_at_center;
invariant gl_Position;

ivec2 texel_of(uint at) {
    return ivec2(at & ((1u << frame.row_bits) - 1u), at >> frame.row_bits);
}

uvec4 fetch_vertex(uint vertex) {
    return texelFetch(vertices, texel_of(vertex), 0);
}

vec4 fetch_row(uint entry, uint row) {
    return uintBitsToFloat(texelFetch(objects, texel_of(4u * entry + row), 0));
}

void place(uint id, vec3 position) {
    uint entry = texelFetch(objects, texel_of(4u * id + 3u), 0).w;
    vec4 x = fetch_row(entry, 0u), y = fetch_row(entry, 1u), z = fetch_row(entry, 2u);
    // The `max` keeps a compiler from adding the small terms to the large ones first.
    vec3 coarse = max(vec3(x.w, y.w, z.w) - frame.eye.xyz, -3e38);
    vec3 origin = coarse + (fetch_row(entry, 3u).xyz - frame.eye_rest.xyz);
    from_eye = position * mat3(x.xyz, y.xyz, z.xyz) + origin;
    from_eye_at_center = from_eye;
    object = id;
    gl_Position = frame.to_clip * vec4(from_eye, 1.0);
}
