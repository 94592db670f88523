add_library(formats_support STATIC support.c)
target_include_directories(formats_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(formats_support PUBLIC scrim_io PkgConfig::CMOCKA)

foreach(name files images x_meshes x_syntax animation other_models out_of_memory device)
    string(REPLACE _ - test ${name})
    scrim_test(formats-${test} SOURCES ${name}.c LIBRARIES formats_support)
endforeach()
target_link_libraries(test-formats-out-of-memory PRIVATE failing_allocator)

# Always compiled, so that it cannot rot.
add_library(formats_fuzz_target OBJECT fuzz.c)
target_link_libraries(formats_fuzz_target PUBLIC scrim_io)
if(SCRIM_SANITIZE MATCHES fuzzer)
    add_executable(fuzz-formats $<TARGET_OBJECTS:formats_fuzz_target>)
    target_link_libraries(fuzz-formats PRIVATE scrim_io)
    target_link_options(fuzz-formats PRIVATE -fsanitize=fuzzer)
endif()
