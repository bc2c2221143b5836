// As frame_block and material_block of renderer.c. Positions are the world's less the eye.
layout(std140, binding = 0) uniform Frame {
    mat4 to_clip;
    vec4 eye, eye_rest; // the eye rounded to floats, and what that left out
    vec4 sky;           // w is -1 if the camera mirrors, and otherwise 1
    vec4 sections[8];
    uint section_count;
    uint row_bits; // the tables have 2^row_bits texels in a row
} frame;

layout(std140, binding = 1) uniform Material {
    vec4 color; // linear, with an alpha of 1 if it is not blended
} material;
