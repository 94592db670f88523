add_library(formats_support STATIC support.c)
target_include_directories(formats_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(formats_support PUBLIC scrim_io PkgConfig::CMOCKA)

foreach(name files images x_meshes x_syntax animation other_models out_of_memory device)
    string(REPLACE _ - test ${name})
    scrim_test(formats-${test} SOURCES ${name}.c LIBRARIES formats_support)
endforeach()
target_link_libraries(test-formats-out-of-memory PRIVATE failing_allocator)
