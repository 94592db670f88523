target_sources(scrim_io PRIVATE
    number.c
    assimp/import.c assimp/material.c assimp/scene.c
    files/files.c files/find.c files/folders.c files/output.c
    image/alpha.c image/bmp.c image/dds.c image/deflate.c image/image.c image/jpeg.c image/masks.c
    image/png_plain.c image/png_read.c image/png_write.c image/texture.c image/tga.c
    model/animation.c model/assemble.c model/device.c model/load.c model/materials.c model/polygon.c
    model/skin.c model/textures.c model/transform.c model/vertices.c
    obj/library.c obj/reader.c obj/statement.c
    x/animation.c x/inflate.c x/material.c x/mesh.c x/reader.c x/stream.c x/vertex_data.c)

# assimp is opened at run time, so only its headers are needed here, and a package must name it as a dependency.
pkg_check_modules(ASSIMP REQUIRED assimp>=5.1)
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
target_include_directories(scrim_io SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(scrim_io PRIVATE ASSIMP_LIBRARY="libassimp.so.${assimp_major}" ASSIMP_FOLDER="${ASSIMP_LIBDIR}")

# AddressSanitizer looks for the C++ runtime only at start-up, and without it stops at assimp's first exception.
if(SCRIM_SANITIZE)
    target_link_options(scrim_io INTERFACE LINKER:--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
