// For the vertex shaders of VISCULL_DRAW_PULLED, in GLSL 4.30, ESSL 3.10 or Vulkan's GLSL. Declare
// viscull_gpu_draws.textures first, with any bindings:
//
//   uniform highp usampler2DArray viscull_clusters, viscull_objects, viscull_geometry;
//
//   viscull_corner corner = viscull_pull(uint(gl_VertexID)); // gl_VertexIndex in Vulkan
//   vec3 position = ...;                                     // the host's vertex `corner.vertex`
//   vec3 from_eye = viscull_transform(corner.slot, position, eye, eye_rest);

// The textures hold uvec4s, in columns of 8 so that neighbours share a cache line.
ivec3 viscull_texel(uint at) {
    // naga cannot read an array texture in a module that has no ivec2.
    ivec2 in_layer = ivec2((at >> 3) & 0x7ffu, ((at >> 11) & 0x7f8u) | (at & 7u));
    return ivec3(in_layer, at >> 22);
}

// Objects lie in blocks of 32, with 7 fields each.
uvec4 viscull_field(uint slot, uint field) {
    uint at = (slot / 32u * 7u + field) * 32u + slot % 32u;
    return texelFetch(viscull_objects, viscull_texel(at), 0);
}

// A point less the eye. Each is given in floats, and then what those left out of its doubles, so
// nothing is lost far from the origin.
vec3 viscull_less(vec3 point, vec3 rest, vec3 eye, vec3 eye_rest) {
    // The `max` keeps a compiler from adding the small terms to the large ones first.
    return max(point - eye, -3e38) + (rest - eye_rest);
}

// The centre of an object's bounds, less the eye.
vec3 viscull_center(uint slot, vec3 eye, vec3 eye_rest) {
    uvec3 center =
        uvec3(viscull_field(slot, 1u).w, viscull_field(slot, 2u).w, viscull_field(slot, 3u).w);
    return viscull_less(uintBitsToFloat(center), uintBitsToFloat(viscull_field(slot, 4u).xyz), eye,
                        eye_rest);
}

mat3 viscull_axes(uint slot) {
    return mat3(uintBitsToFloat(viscull_field(slot, 1u).xyz),
                uintBitsToFloat(viscull_field(slot, 2u).xyz),
                uintBitsToFloat(viscull_field(slot, 3u).xyz));
}

// From an object's own space to the world less the eye.
vec3 viscull_transform(uint slot, vec3 position, vec3 eye, vec3 eye_rest) {
    vec3 from_center = position - uintBitsToFloat(viscull_field(slot, 6u).xyz);
    return viscull_center(slot, eye, eye_rest) + viscull_axes(slot) * from_center;
}

// One of the vertices of the cluster whose data start at `data`.
uint viscull_vertex(uint data, uint corner) {
    // Indexing the vector would make some compilers branch.
    uvec4 four = texelFetch(viscull_geometry, viscull_texel(data + corner / 4u), 0);
    uvec2 two = (corner & 2u) == 0u ? four.xy : four.zw;
    return (corner & 1u) == 0u ? two.x : two.y;
}

struct viscull_corner {
    uint user;   // of the object
    uint slot;   // for viscull_transform and viscull_axes
    uint vertex; // the mesh's index, plus its `base_vertex`
};

viscull_corner viscull_pull(uint index) {
    uvec4 cluster = texelFetch(viscull_clusters, viscull_texel(index >> 8), 0);
    return viscull_corner(viscull_field(cluster.x, 0u).x, cluster.x,
                          viscull_vertex(cluster.y, index & 255u));
}
