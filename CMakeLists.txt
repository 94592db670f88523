cmake_minimum_required(VERSION 3.21)
project(scrim VERSION 0.1.0 DESCRIPTION "Direct3D's graphics pipeline as a portable C library" LANGUAGES C)

option(SCRIM_BUILD_IO "Build libscrim-io (models, images, scenes) and the commands" ${PROJECT_IS_TOP_LEVEL})
option(SCRIM_BUILD_EXTRAS "Build the examples, the benchmarks and the tools" ${PROJECT_IS_TOP_LEVEL})
option(SCRIM_BUILD_TESTS "Build the tests too, which need more packages" OFF)
option(SCRIM_WERROR "Treat compiler warnings as errors" OFF)
set(SCRIM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/compiler.cmake)
include(cmake/embed.cmake)
find_package(Threads REQUIRED)

# The layers, lowest first. Each folder adds its sources to one of these archives, which keep their internal names
# visible so that tests can reach them.
add_subdirectory(src/base)

add_library(scrim_core STATIC src/version.c)
target_link_libraries(scrim_core PUBLIC scrim_base Threads::Threads ${CMAKE_DL_LIBS})
foreach(layer ir hlsl cpu vulkan pipeline math fixed effect mesh particles)
    add_subdirectory(src/${layer})
endforeach()

if(SCRIM_BUILD_IO)
    find_package(PkgConfig REQUIRED)
    set(SCRIM_IO_PACKAGES jansson libdeflate libjpeg libpng zlib)
    pkg_check_modules(SCRIM_IO REQUIRED IMPORTED_TARGET ${SCRIM_IO_PACKAGES})
    add_library(scrim_io STATIC)
    target_link_libraries(scrim_io PUBLIC scrim_core PkgConfig::SCRIM_IO)
    add_subdirectory(src/formats)
    add_subdirectory(src/scene)
    add_subdirectory(app)
endif()

include(cmake/libraries.cmake)
if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
endif()

if(SCRIM_BUILD_TESTS)
    enable_testing()
endif()
if(SCRIM_BUILD_EXTRAS OR SCRIM_BUILD_TESTS)
    add_subdirectory(tools)
    add_subdirectory(bench)
    add_subdirectory(examples)
endif()
if(SCRIM_BUILD_TESTS)
    add_subdirectory(tests)
endif()
