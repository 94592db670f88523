# Everything here runs on lavapipe with the validation layers on, and any message from them fails the test.
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd.*json)
list(JOIN lavapipe : lavapipe)
set(environment SCRIM_BACKEND=vulkan VK_DRIVER_FILES=${lavapipe} VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_SETTINGS_PATH=${CMAKE_CURRENT_SOURCE_DIR}/vk_layer_settings.txt)
if(SCRIM_SANITIZE MATCHES address)
    # The leak checker can recognize the driver's own leaks only if it is still loaded at the end.
    list(APPEND environment LD_PRELOAD=libvulkan_lvp.so ASAN_OPTIONS=verify_asan_link_order=0
         LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt)
endif()

# scrim_validate(TEST VARIABLE=value...)
function(scrim_validate name)
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${environment};${ARGN}" FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

scrim_test(vulkan-errors SOURCES errors.c LIBRARIES scrim_core)
target_link_options(test-vulkan-errors PRIVATE LINKER:--wrap=dlopen,--wrap=vulkan_api_open,--wrap=vulkan_api_load_device)
scrim_test(vulkan-seams SOURCES seams.c LIBRARIES pipeline_harness)
scrim_pipeline_suite(vulkan)
foreach(test vulkan-errors vulkan-seams pipeline-vulkan)
    scrim_validate(${test})
endforeach()

foreach(test fixed-lighting fixed-stages effect-passes mesh particles)
    add_test(NAME ${test}-vulkan COMMAND test-${test})
    scrim_validate(${test}-vulkan)
endforeach()

# lavapipe is slow to compile the compute rasterizer's kernels, so that gets only a part of the suite.
add_test(NAME vulkan-compute-seams COMMAND test-vulkan-seams)
add_test(NAME vulkan-compute-coverage COMMAND test-pipeline *cover*)
add_test(NAME vulkan-compute-planes COMMAND test-pipeline *plane*)
foreach(test vulkan-compute-seams vulkan-compute-coverage vulkan-compute-planes)
    scrim_validate(${test} SCRIM_VULKAN_RASTERIZER=compute)
endforeach()

if(TARGET spirv-check)
    add_test(NAME vulkan-spirv COMMAND spirv-check features.fx WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()
