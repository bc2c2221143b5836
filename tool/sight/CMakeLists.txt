add_library(tool_sight STATIC blinds.c facets.c polygon.c sight.c)
target_link_libraries(tool_sight PUBLIC tool_reference)
