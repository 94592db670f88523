# Someone else's project, which finds an installed scrim or fetches its source.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(SCRIM_REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(scrim GIT_REPOSITORY ${SCRIM_REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(scrim)
else()
    find_package(scrim 0.1 REQUIRED)
endif()

foreach(library scrim scrim-static)
    add_executable(with-${library} main.c)
    target_link_libraries(with-${library} PRIVATE scrim::${library})
endforeach()
