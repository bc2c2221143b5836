// The tests of a box against an eye's planes and its pyramid. In doubt, nothing is culled.
layout(binding = 1, std430) readonly buffer Pyramid { float pyramid[]; };

// More than the relative error of a short sum of products.
const float EPSILON = 1e-6;

struct Box {
    vec3 center; // less the eye
    mat3 axes;   // to the middles of three faces
    float slack; // how far rounding may have moved any point, along each axis of the world
};

float taxicab(vec3 v) {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

float reach_of(mat3 axes) {
    return taxicab(axes[0]) + taxicab(axes[1]) + taxicab(axes[2]);
}

mat3 scaled(mat3 axes, vec3 scale) {
    return mat3(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z);
}

Box make_box(vec3 center, mat3 axes) {
    return Box(center, axes, EPSILON * (taxicab(center) + reach_of(axes)));
}

vec3 less_eye(vec3 point, vec3 rest, uint eye) {
    return viscull_less(point, rest, frame.eyes[eye].position.xyz, frame.eyes[eye].rest.xyz);
}

Box object_box(uint slot, uint eye) {
    return make_box(viscull_center(slot, frame.eyes[eye].position.xyz, frame.eyes[eye].rest.xyz),
                    scaled(viscull_axes(slot), uintBitsToFloat(viscull_field(slot, 5u).xyz)));
}

// ---- Planes ------------------------------------------------------------------------------------

// Whether the box, or the ellipsoid inside it, is wholly behind a plane.
bool is_behind(Box box, bool is_round, vec4 plane) {
    vec3 spans = plane.xyz * box.axes;
    float reach = is_round ? length(spans) : taxicab(spans);
    float doubt = box.slack * taxicab(plane.xyz) + EPSILON * abs(plane.w);
    return dot(plane.xyz, box.center) + plane.w + reach + doubt < 0.0;
}

bool is_outside(Box box, bool is_round, float pixels, uint eye) {
    for (uint i = 0u; i < frame.eyes[eye].plane_count; i++) {
        vec4 widening = (i < 4u ? pixels : 0.0) * frame.eyes[eye].to_screen[3];
        if (is_behind(box, is_round, frame.eyes[eye].planes[i] + widening))
            return true;
    }
    return false;
}

// By an object's own sections. Their planes are in the world, and moving them costs rounding.
bool is_cut_away(Box box, bool is_round, uint slot, uint flags, uint eye) {
    uint set = has(flags, VC_HAS_SECTIONS) ? viscull_field(slot, 6u).w - 1u : VC_NONE;
    vec3 position = frame.eyes[eye].position.xyz;
    for (uint i = 0u; i < (set < frame.section_sets ? 8u : 0u); i++) {
        vec4 plane = uintBitsToFloat(FETCH(traits, frame.first_section + 8u * set + i));
        float doubt = EPSILON * (dot(abs(plane.xyz), abs(position)) + abs(plane.w));
        if (is_behind(box, is_round, vec4(plane.xyz, plane.w + dot(plane.xyz, position) + doubt)))
            return true;
    }
    return false;
}

// ---- The pyramid, which holds the least nearness in each cell ----------------------------------

bool level_hides(uvec4 rectangle, float nearest, uint level, uint eye) {
    uvec4 cells = rectangle >> level, shape = frame.eyes[eye].levels[level];
    for (uint y = cells.y; y <= cells.w; y++)
        for (uint x = cells.x; x <= cells.z; x++)
            if (!(nearest < pyramid[shape.z + y * shape.x + x]))
                return false;
    return true;
}

bool is_occluded(Box box, float pixels, uint eye) {
    if (frame.eyes[eye].level_count == 0u)
        return false;
    mat4 to_screen = transpose(mat4(frame.eyes[eye].to_screen[0], frame.eyes[eye].to_screen[1],
                                    frame.eyes[eye].to_screen[2], frame.eyes[eye].to_screen[3]));
    vec4 center = to_screen * vec4(box.center, 1.0);
    mat3x4 axes = mat3x4(to_screen) * box.axes;
    vec4 doubt = (abs(to_screen[0]) + abs(to_screen[1]) + abs(to_screen[2])) * box.slack +
                 abs(to_screen[3]) * EPSILON;

    vec3 low = vec3(3e38), high = -low;
    for (uint i = 0u; i < 8u; i++) {
        vec4 corner = center + axes * (vec3(uvec3(i, i >> 1, i >> 2) & 1u) * 2.0 - 1.0);
        if (!(corner.w > 2.0 * doubt.w + 1e-18))
            return false; // it reaches behind the eye
        vec3 point = corner.xyz / corner.w;
        vec3 error = (doubt.xyz + abs(point) * doubt.w) / (corner.w - doubt.w);
        low = min(low, point - error);
        high = max(high, point + error);
    }
    vec2 blur = frame.eyes[eye].blur.xy * pixels + frame.eyes[eye].blur.zw;
    vec2 last = vec2(frame.eyes[eye].levels[0].xy - 1u);
    uvec4 rectangle = uvec4(clamp(vec4(low.xy - blur, high.xy + blur), vec4(0.0), last.xyxy));

    // A few coarse cells settle most boxes, and finer ones those that lie close to an edge.
    uvec2 span = rectangle.zw - rectangle.xy;
    uint top = frame.eyes[eye].level_count - 1u;
    uint fine = min(uint(findMSB(int(max(span.x, span.y) / VC_WIDEST_TEST)) + 1), top);
    return level_hides(rectangle, high.z, min(fine + 2u, top), eye) ||
           level_hides(rectangle, high.z, fine, eye);
}
