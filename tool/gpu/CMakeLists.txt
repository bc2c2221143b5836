find_package(Vulkan REQUIRED)
pkg_check_modules(tool_epoxy REQUIRED IMPORTED_TARGET GLOBAL epoxy)

add_library(tool_gfx STATIC gfx.c gl/device.c gl/draw.c gl/resources.c
    vulkan/device.c vulkan/draw.c vulkan/resources.c vulkan/target.c)
target_link_libraries(tool_gfx PUBLIC tool_model viscull_gl viscull_vulkan
                               PRIVATE PkgConfig::tool_epoxy Vulkan::Vulkan)

# Defines what shaders.h declares.
set(definitions "#include \"gpu/shaders.h\"\n")
file(GLOB shaders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/shaders CONFIGURE_DEPENDS
     shaders/*.vert shaders/*.frag)
foreach(shader IN LISTS shaders)
    string(MAKE_C_IDENTIFIER ${shader} name)
    string(APPEND definitions "static const uint32_t ${name}_spirv[] = {\n"
        "#include \"gpu/generated/${shader}.spv.inc\"\n};\n"
        "const gfx_shader ${name} = {${name}_spirv, sizeof ${name}_spirv,\n"
        "#include \"gpu/generated/${shader}.glsl.inc\"\n,\n"
        "#include \"gpu/generated/${shader}.essl.inc\"\n};\n")
endforeach()
file(CONFIGURE OUTPUT shaders.c CONTENT "${definitions}")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/shaders.c
    PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

add_library(tool_gpu STATIC canvas.c compare.c layout.c painter.c plain.c renderer.c store.c
    ${CMAKE_CURRENT_BINARY_DIR}/shaders.c)
target_link_libraries(tool_gpu PUBLIC tool_gfx tool_reference tool_stage)
viscull_add_shaders(tool)
