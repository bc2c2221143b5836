# The rows and their scenes, for any back end to run.
add_library(test_case_table STATIC setup.c table.c)
target_include_directories(test_case_table PUBLIC .)
target_link_libraries(test_case_table PUBLIC test_hosts)

add_executable(test_cases main.c)
target_link_libraries(test_cases PRIVATE test_case_table)

# An emulator is slow, so it runs only the path that the host cannot.
if(CMAKE_CROSSCOMPILING_EMULATOR AND VISCULL_ARM64)
    set(path neon)
endif()
add_test(NAME test_cases COMMAND test_cases ${path})
