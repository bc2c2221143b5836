// For the vertex shaders of VISCULL_DRAW_PULLED, in GLSL 4.30, ESSL 3.10 or Vulkan's GLSL. Declare
// viscull_gpu_draws.textures first, with any bindings:
//
//   uniform highp usampler2DArray viscull_clusters, viscull_objects, viscull_geometry;
//
//   viscull_corner corner = viscull_pull(uint(gl_VertexID)); // gl_VertexIndex in Vulkan
//   vec3 position = ...;                                     // the host's vertex `corner.vertex`
//   vec3 from_eye = viscull_transform(corner.slot, eye, eye_rest) * vec4(position, 1.0);

// The textures are arrays of uvec4, laid out in tiles of 8x8 so that neighbours share a cache line.
ivec3 viscull_texel(uint at) {
    return ivec3((at >> 3 & 0x7f8u) | (at & 7u), (at >> 11 & 0x7f8u) | (at >> 3 & 7u), at >> 22);
}

// Objects lie in blocks of 32, field by field.
uvec4 viscull_field(uint slot, uint field) {
    uint at = (slot / 32u * 8u + field) * 32u + slot % 32u;
    return texelFetch(viscull_objects, viscull_texel(at), 0);
}

// From an object's own space to the world less the eye. `eye` is rounded to floats, and `eye_rest`
// is what that left out, so nothing is lost far from the origin.
mat4x3 viscull_transform(uint slot, vec3 eye, vec3 eye_rest) {
    vec4 x = uintBitsToFloat(viscull_field(slot, 1u));
    vec4 y = uintBitsToFloat(viscull_field(slot, 2u));
    vec4 z = uintBitsToFloat(viscull_field(slot, 3u));
    vec3 rest = uintBitsToFloat(viscull_field(slot, 4u).xyz);
    // The `max` keeps a compiler from adding the small terms to the large ones first.
    vec3 coarse = max(vec3(x.w, y.w, z.w) - eye, -3e38);
    return mat4x3(x.xyz, y.xyz, z.xyz, coarse + (rest - eye_rest));
}

// One of the vertices of the cluster whose data start at `data`.
uint viscull_vertex(uint data, uint corner) {
    return texelFetch(viscull_geometry, viscull_texel(data + corner / 4u), 0)[corner % 4u];
}

struct viscull_corner {
    uint user;   // of the object
    uint slot;   // for viscull_transform
    uint vertex; // the mesh's index, plus its `base_vertex`
};

viscull_corner viscull_pull(uint index) {
    uvec4 cluster = texelFetch(viscull_clusters, viscull_texel(index >> 8), 0);
    return viscull_corner(viscull_field(cluster.x, 0u).x, cluster.x,
                          viscull_vertex(cluster.y, index & 255u));
}
