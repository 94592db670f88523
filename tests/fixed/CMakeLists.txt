add_subdirectory(../math ../math)
