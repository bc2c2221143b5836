// Boxes, and their tests against an eye's planes. In doubt, nothing is culled.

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

// From a block's two texels.
Box block_box(uvec4 center, uvec4 extent, uint eye) {
    return make_box(less_eye(uintBitsToFloat(center.xyz), vec3(0.0), eye),
                    scaled(mat3(1.0), uintBitsToFloat(extent.xyz)));
}

// Where an object is. Each fetch counts, so a kernel loads this once.
struct Pose {
    mat3 axes;
    vec3 center, rest; // of its bounds
    float pixels;
};

Pose load_pose(uint slot) {
    vec4 x = uintBitsToFloat(viscull_field(slot, 1u)), y = uintBitsToFloat(viscull_field(slot, 2u));
    vec4 z = uintBitsToFloat(viscull_field(slot, 3u));
    vec4 rest = uintBitsToFloat(viscull_field(slot, 4u));
    return Pose(mat3(x.xyz, y.xyz, z.xyz), vec3(x.w, y.w, z.w), rest.xyz, rest.w);
}

vec3 center_of(Pose pose, uint eye) {
    return less_eye(pose.center, pose.rest, eye);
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

bool is_within_planes(Box box, uint eye) {
    for (uint i = 0u; i < frame.eyes[eye].plane_count; i++)
        if (!is_behind(box, false, -frame.eyes[eye].planes[i]))
            return false;
    return true;
}

// By an object's own sections. Moving their planes from the anchor to the eye costs rounding.
bool is_cut_away(Box box, bool is_round, uint slot, uint flags, uint eye) {
    uint set = has(flags, VC_HAS_SECTIONS) ? viscull_field(slot, 6u).w - 1u : VC_NONE;
    vec3 position = frame.eyes[eye].from_anchor.xyz;
    for (uint i = 0u; i < (set < frame.section_sets ? 8u : 0u); i++) {
        vec4 plane = uintBitsToFloat(FETCH(traits, frame.first_section + 8u * set + i));
        float doubt = EPSILON * (dot(abs(plane.xyz), abs(position)) + abs(plane.w));
        if (is_behind(box, is_round, vec4(plane.xyz, plane.w + dot(plane.xyz, position) + doubt)))
            return true;
    }
    return false;
}
