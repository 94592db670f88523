find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# scrim_test(NAME SOURCES file... LIBRARIES target...) builds test-NAME with cmocka and registers it.
function(scrim_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
    add_executable(test-${name} ${TEST_SOURCES})
    target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(test-${name} PRIVATE SCRIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(test-${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND test-${name})
endfunction()

# For the tests that include failing_allocator.h.
add_library(failing_allocator INTERFACE)
target_link_options(failing_allocator INTERFACE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=reallocarray)

foreach(layer base ir hlsl pipeline cpu vulkan math fixed effect mesh particles)
    add_subdirectory(${layer})
endforeach()
if(SCRIM_BUILD_IO)
    foreach(layer formats scene app examples)
        add_subdirectory(${layer})
    endforeach()
endif()
add_subdirectory(fuzz)
add_subdirectory(install)
