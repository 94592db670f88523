pkg_check_modules(SCRIM_FORMATS REQUIRED IMPORTED_TARGET GLOBAL libdeflate libjpeg libpng zlib)

target_sources(scrim_io PRIVATE
    text.c
    files/files.c files/find.c files/folders.c files/output.c
    image/alpha.c image/bmp.c image/dds.c image/image.c image/jpeg.c image/masks.c image/png_read.c image/png_write.c
    image/texture.c image/tga.c)
target_link_libraries(scrim_io PRIVATE PkgConfig::SCRIM_FORMATS)
