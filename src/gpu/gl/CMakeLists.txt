add_library(viscull_gl create.c record.c resources.c)
add_library(viscull::gl ALIAS viscull_gl)
target_include_directories(viscull_gl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(viscull_gl PUBLIC viscull_gpu)
