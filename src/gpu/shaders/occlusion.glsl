// The test of a box against an eye's pyramid, whose cells hold the least nearness within them.
// A point on the screen is (x, y, nearness), with x and y in the finest cells.
#include "bounds.glsl"

layout(binding = 1, std430) readonly buffer Pyramid {
    float pyramid[];
};

const float MOST_ERROR = 100.0; // in cells; under it, no product below can overflow

// A box on the screen. It is within the hull of its corners, give or take `error`.
struct Picture {
    vec3 corners[8], error;
    uvec4 rectangle;
    float nearest;
    bool is_valid; // false if it reaches behind the eye, or is too vast for floats
};

Picture project(Box box, float pixels, uint eye) {
    mat4 to_screen = transpose(mat4(frame.eyes[eye].to_screen[0], frame.eyes[eye].to_screen[1],
                                    frame.eyes[eye].to_screen[2], frame.eyes[eye].to_screen[3]));
    vec4 center = to_screen * vec4(box.center, 1.0);
    mat3x4 axes = mat3x4(to_screen) * box.axes;
    vec4 doubt = (abs(to_screen[0]) + abs(to_screen[1]) + abs(to_screen[2])) * box.slack +
                 abs(to_screen[3]) * EPSILON;
    float least_divisor = center.w - taxicab(vec3(axes[0].w, axes[1].w, axes[2].w)) - doubt.w;

    Picture picture;
    vec3 low = vec3(3e38), high = -low;
    for (uint i = 0u; i < 8u; i++) {
        vec4 corner = center + axes * (vec3(uvec3(i, i >> 1, i >> 2) & 1u) * 2.0 - 1.0);
        picture.corners[i] = corner.xyz / corner.w;
        low = min(low, picture.corners[i]);
        high = max(high, picture.corners[i]);
    }
    picture.error = (doubt.xyz + max(-low, high) * doubt.w) / least_divisor;
    picture.is_valid =
        least_divisor > doubt.w + 1e-18 && picture.error.x + picture.error.y < MOST_ERROR;
    picture.error.xy += frame.eyes[eye].blur.xy * pixels + frame.eyes[eye].blur.zw;
    low -= picture.error;
    high += picture.error;
    vec2 last = vec2(frame.eyes[eye].levels[0].xy - 1u);
    picture.rectangle = uvec4(clamp(vec4(low.xy, high.xy), vec4(0.0), last.xyxy));
    picture.nearest = high.z;
    return picture;
}

// Planes around a picture, which fit a turned box far better than its rectangle does. Their
// directions are only guesses from its edges, and any would be safe: the corners place them.
struct Hull {
    vec3 origin;
    mat3 sides, faces; // normals: across each edge on the screen, and out of the three near faces
    vec3 least_side, most_side, most_face;
};

mat3 absolute(mat3 m) {
    return mat3(abs(m[0]), abs(m[1]), abs(m[2]));
}

vec3 toward_eye(vec3 normal) {
    return normal.z < 0.0 ? -normal : normal;
}

Hull wrap(Picture picture) {
    vec3 origin = picture.corners[0], far_end = picture.corners[7];
    vec3 x = picture.corners[1] - origin + (far_end - picture.corners[6]);
    vec3 y = picture.corners[2] - origin + (far_end - picture.corners[5]);
    vec3 z = picture.corners[4] - origin + (far_end - picture.corners[3]);
    Hull hull =
        Hull(origin, mat3(x.y, -x.x, 0.0, y.y, -y.x, 0.0, z.y, -z.x, 0.0),
             mat3(toward_eye(cross(y, z)), toward_eye(cross(z, x)), toward_eye(cross(x, y))),
             vec3(0.0), vec3(0.0), vec3(0.0));
    for (uint i = 1u; i < 8u; i++) {
        vec3 offset = picture.corners[i] - origin;
        hull.least_side = min(hull.least_side, offset * hull.sides);
        hull.most_side = max(hull.most_side, offset * hull.sides);
        hull.most_face = max(hull.most_face, offset * hull.faces);
    }
    return hull;
}

// Whether the hull misses all of a square that is at least as near as `center`.
bool hull_misses(Hull hull, vec3 center, vec3 reach) {
    vec3 side = (center - hull.origin) * hull.sides, side_reach = reach * absolute(hull.sides);
    vec3 face = (center - hull.origin) * hull.faces - reach * absolute(hull.faces);
    return any(lessThan(side + side_reach, hull.least_side)) ||
           any(greaterThan(side - side_reach, hull.most_side)) ||
           any(greaterThan(face, hull.most_face));
}

float cell_at(uint x, uint y, uint level, uint eye) {
    return pyramid[frame.eyes[eye].levels[level].z + y * frame.eyes[eye].levels[level].x + x];
}

bool hides_rectangle(Picture picture, uint level, uint eye) {
    uvec4 cells = picture.rectangle >> level;
    float least = 3e38;
    for (uint y = cells.y; y <= cells.w; y++)
        for (uint x = cells.x; x <= cells.z; x++)
            least = min(least, cell_at(x, y, level, eye));
    return picture.nearest < least;
}

bool hides_hull(Picture picture, uint level, uint eye) {
    Hull hull = wrap(picture);
    uvec4 cells = picture.rectangle >> level;
    float size = float(1u << level);
    vec3 reach = vec3(0.5 * size, 0.5 * size, 0.0) + picture.error;
    for (uint y = cells.y; y <= cells.w; y++) {
        for (uint x = cells.x; x <= cells.z; x++) {
            vec3 center = vec3((vec2(x, y) + 0.5) * size, cell_at(x, y, level, eye));
            if (!(picture.nearest < center.z || hull_misses(hull, center, reach)))
                return false;
        }
    }
    return true;
}

// A few coarse cells settle most boxes. Finer ones, and the hull, settle those near an edge.
bool is_occluded(Box box, float pixels, uint eye) {
    if (frame.eyes[eye].level_count == 0u)
        return false;
    Picture picture = project(box, pixels, eye);
    if (!picture.is_valid)
        return false;
    uvec2 span = picture.rectangle.zw - picture.rectangle.xy;
    uint coarse = uint(findMSB(int(max(span.x, span.y) / 2u)) + 1);
    uint fine = uint(findMSB(int(max(span.x, span.y) / VC_WIDEST_TEST)) + 1);
    uint top = frame.eyes[eye].level_count - 1u;
    return hides_rectangle(picture, min(coarse, top), eye) ||
           hides_hull(picture, min(fine, top), eye);
}
