scrim_test(example-pictures SOURCES pictures.c LIBRARIES scrim_io)
set_tests_properties(example-pictures PROPERTIES FIXTURES_REQUIRED example-pictures
                                                 WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
