foreach(topic description meaning renderer)
    scrim_test(scene-${topic} SOURCES ${topic}.c LIBRARIES scrim_io)
endforeach()
