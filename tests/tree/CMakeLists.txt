add_library(tree_twin STATIC twin.c)
target_link_libraries(tree_twin PUBLIC core_fixture)

foreach(topic batches model regions shape)
    viscull_add_test(tree_${topic} SOURCES test_${topic}.c LIBRARIES tree_twin)
endforeach()
