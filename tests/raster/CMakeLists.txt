viscull_add_test(raster_joints SOURCES test_joints.c LIBRARIES core_fixture)
target_include_directories(raster_joints PRIVATE ../core)
