add_subdirectory(shader)
