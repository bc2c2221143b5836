// What every fragment shader of the scene begins with.
#include "frame.glsl"

layout(location = 0) centroid in vec3 from_eye;
layout(location = 1) flat in uint object;
layout(location = 2) in vec3 from_eye_at_center; // a centroid has no useful derivatives

// OpenGL ES has no clip distances, so sections cut whole pixels.
void cut_by_sections() {
    for (uint i = 0u; i < frame.section_count; i++) {
        if (dot(frame.sections[i], vec4(from_eye, 1.0)) < 0.0)
            discard;
    }
}
