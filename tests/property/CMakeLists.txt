# Meshes, cameras and random worlds, which the hard cases, renderer and driver tests use too.
add_library(test_worlds STATIC optics.c probes.c shapes.c sketch.c world.c)
target_include_directories(test_worlds PUBLIC .)
target_link_libraries(test_worlds PUBLIC tool_reference viscull)

add_library(test_hosts STATIC host.c)
target_link_libraries(test_hosts PUBLIC test_worlds tool_stage)

add_executable(test_property main.c)
target_link_libraries(test_property PRIVATE test_hosts)
add_executable(test_features features.c roles.c)
target_link_libraries(test_features PRIVATE test_hosts)
if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(views 400) # an emulator is slow
    set(feature_views 100)
endif()
add_test(NAME test_property COMMAND test_property ${views})
add_test(NAME test_features COMMAND test_features ${feature_views})
