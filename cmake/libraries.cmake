# The libraries as users get them, made from the layers' archives: shared, and static as one object, both with only the
# public names visible.
include(GNUInstallDirs)

# scrim_library(NAME ARCHIVES target... [NEEDS library] [LINKS item...]) makes NAME and NAME-static.
function(scrim_library name)
    cmake_parse_arguments(PARSE_ARGV 1 LIBRARY "" "NEEDS" "ARCHIVES;LINKS")
    list(TRANSFORM LIBRARY_ARCHIVES REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
    set(object ${PROJECT_BINARY_DIR}/${name}.o)
    add_custom_command(
        OUTPUT ${object}
        COMMAND ${CMAKE_LINKER} -r -o ${object} --whole-archive ${files}
        COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${object}
        DEPENDS ${LIBRARY_ARCHIVES} VERBATIM)
    add_custom_target(${name}-object DEPENDS ${object})

    add_library(${name} SHARED ${object})
    add_library(${name}-static STATIC ${object})
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                             INSTALL_RPATH $ORIGIN)
    foreach(kind "" -static)
        set(target ${name}${kind})
        add_library(scrim::${target} ALIAS ${target})
        add_dependencies(${target} ${name}-object)
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
        target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
        target_link_libraries(${target} PRIVATE ${LIBRARY_LINKS} -pthread m ${CMAKE_DL_LIBS})
        if(LIBRARY_NEEDS)
            target_link_libraries(${target} PUBLIC ${LIBRARY_NEEDS}${kind})
        endif()
    endforeach()
    if(NOT SCRIM_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
    set(SCRIM_LIBRARIES ${SCRIM_LIBRARIES} ${name} ${name}-static PARENT_SCOPE)
endfunction()

scrim_library(scrim ARCHIVES scrim_core scrim_base)
if(SCRIM_BUILD_IO)
    scrim_library(scrim-io ARCHIVES scrim_io scrim_base NEEDS scrim LINKS ${SCRIM_IO_LDFLAGS})
endif()
