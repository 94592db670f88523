set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    -Wno-missing-field-initializers -Wno-missing-braces)
# An image is the same on every processor only if each multiply-add is fused where the source says so, and nowhere else.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(SCRIM_WERROR)
    add_compile_options(-Werror)
endif()
if(SCRIM_SANITIZE)
    add_compile_options(-fsanitize=${SCRIM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    add_link_options(-fsanitize=${SCRIM_SANITIZE})
endif()
