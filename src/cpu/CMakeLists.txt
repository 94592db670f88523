# Sources are of two kinds. Plain ones go straight into scrim_core. Kernels are written once over simd/simd.h, go into
# cpu_kernels, and are compiled for each instruction set.
add_library(cpu_kernels INTERFACE)
target_sources(cpu_kernels INTERFACE
    front/bin_primitives.c front/cull.c front/geometry.c front/vertex.c
    tile/blend.c tile/draw_tile.c tile/interpolate.c tile/merge.c tile/resolve.c tile/scan.c
    tile/setup.c tile/stencil.c)
target_sources(scrim_core PRIVATE
    bins.c buffer.c device.c heap.c isa.c pass.c pool.c program.c record.c state.c storage.c surface.c texture.c
    front/assemble.c front/clip.c front/primitive.c front/scratch.c front/shapes.c front/stream_output.c
    tile/fragments.c tile/tile.c tile/trace.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(all_isas avx512 avx2 baseline)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(all_isas neon)
else()
    message(FATAL_ERROR "scrim's kernels need x86-64 or AArch64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(SCRIM_ISAS ${all_isas} CACHE STRING "The instruction sets to compile kernels for")
option(SCRIM_EMULATE_AVX512 "Compile the AVX-512 kernels through SIMDe, to test them on a processor with AVX2" OFF)

set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mlzcnt -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512bw -mavx512dq)
if(SCRIM_EMULATE_AVX512)
    set(avx512_flags ${avx2_flags} -Wno-psabi -DSCRIM_EMULATE_AVX512)
    target_compile_definitions(scrim_core PRIVATE SCRIM_EMULATE_AVX512)
endif()

foreach(isa ${SCRIM_ISAS})
    string(TOUPPER ${isa} ISA)
    # What a test links to be compiled as a kernel is.
    add_library(cpu_isa_${isa} INTERFACE)
    target_compile_options(cpu_isa_${isa} INTERFACE ${${isa}_flags} -fno-strict-aliasing -fno-trapping-math)
    target_compile_definitions(cpu_isa_${isa} INTERFACE SIMD_${ISA})

    add_library(cpu_kernels_${isa} OBJECT kernels.c)
    target_link_libraries(cpu_kernels_${isa} PRIVATE cpu_kernels cpu_isa_${isa} scrim_base)
    target_sources(scrim_core PRIVATE $<TARGET_OBJECTS:cpu_kernels_${isa}>)
    target_compile_definitions(scrim_core PRIVATE SCRIM_HAS_${ISA})
endforeach()

add_subdirectory(shader)
