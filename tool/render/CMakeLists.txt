# The renderer and the judge need libc alone; only the pictures need libpng.
add_library(tool_reference STATIC algebra.c judge.c measure.c outline.c raster.c shot.c)
target_link_libraries(tool_reference PUBLIC tool_model)

# A fused multiply-add would let two triangles disagree about the edge that they share.
target_compile_options(tool_reference PUBLIC -ffp-contract=off)

if(VISCULL_BUILD_TOOL)
    find_package(PNG REQUIRED)
    add_library(tool_render STATIC light.c picture.c)
    target_link_libraries(tool_render PUBLIC tool_reference PRIVATE PNG::PNG)
endif()
