# Everything here runs on lavapipe with the validation layers on, and any message from them fails the test.
file(GLOB lavapipe /usr/share/vulkan/icd.d/lvp_icd.*json)
list(JOIN lavapipe : lavapipe)
set(environment SCRIM_BACKEND=vulkan VK_DRIVER_FILES=${lavapipe} VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    VK_LAYER_SETTINGS_PATH=${CMAKE_CURRENT_SOURCE_DIR}/vk_layer_settings.txt
    LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt)

scrim_test(vulkan-errors SOURCES errors.c LIBRARIES scrim_core -Wl,--wrap=dlopen,--wrap=dlsym)
scrim_pipeline_suite(vulkan)
set_tests_properties(vulkan-errors pipeline-vulkan PROPERTIES
    ENVIRONMENT "${environment}" FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

if(TARGET spirv-check)
    add_test(NAME vulkan-spirv COMMAND spirv-check features.fx WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endif()
