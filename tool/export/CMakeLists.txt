add_library(tool_export STATIC
    animations.c arrays.c copier.c export.c glb.c materials.c meshes.c nodes.c plain.c)
target_include_directories(tool_export PRIVATE ../import)
target_link_libraries(tool_export
    PUBLIC tool_import
    PRIVATE viscull PkgConfig::tool_glib PkgConfig::tool_json)
