add_executable(viscull_stereo main.c)
target_compile_definitions(viscull_stereo PRIVATE _XOPEN_SOURCE=700 SCENES_FOLDER="${scenes_folder}")
target_link_libraries(viscull_stereo PRIVATE bench_harness)
