foreach(topic description meaning renderer)
    scrim_test(scene-${topic} SOURCES ${topic}.c LIBRARIES scrim_io)
endforeach()
scrim_test(scene-out-of-memory SOURCES out_of_memory.c LIBRARIES scrim_io failing_allocator)

# Few machines have a locale with a decimal comma installed, so the test compiles its own.
scrim_test(scene-locale SOURCES locale.c LIBRARIES formats_support)
add_test(NAME scene-locale-setup COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
set_tests_properties(scene-locale-setup PROPERTIES FIXTURES_SETUP german)
set_tests_properties(scene-locale PROPERTIES FIXTURES_REQUIRED german ENVIRONMENT
                     "LOCPATH=${CMAKE_CURRENT_BINARY_DIR};LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/libc_leaks.txt")
