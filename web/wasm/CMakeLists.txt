# Modules with no JavaScript glue: src/module.ts loads them. web/run gives the other options.
function(viscull_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;EXPORTS")
    add_executable(${name}_module ${arg_SOURCES})
    set_target_properties(${name}_module PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm)
    target_link_libraries(${name}_module PRIVATE ${arg_LIBRARIES})
    list(TRANSFORM arg_EXPORTS PREPEND LINKER:--export=)
    target_link_options(${name}_module PRIVATE --no-entry -sINITIAL_HEAP=1MB ${arg_EXPORTS})
endfunction()

# Users fetch this, and the time goes to the kernels, which are a target of their own.
target_compile_options(viscull PRIVATE -Os)

viscull_add_module(viscull SOURCES bindings.c LIBRARIES viscull
    EXPORTS malloc free viscull_status_text viscull_scene_destroy viscull_scene_rebuild
            viscull_view_destroy viscull_objects_move viscull_objects_move64)

# The demo's city.
if(TARGET tool_scenes)
    viscull_add_module(city SOURCES city.c LIBRARIES tool_scenes)
endif()
