foreach(topic description meaning renderer)
    scrim_test(scene-${topic} SOURCES ${topic}.c LIBRARIES scrim_io)
endforeach()
scrim_test(scene-out-of-memory SOURCES out_of_memory.c LIBRARIES scrim_io failing_allocator)
