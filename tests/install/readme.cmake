# Fails unless the README's C example is examples/readme.c, which the tests compile and run.
file(READ ${SOURCE}/README.md readme)
file(READ ${SOURCE}/examples/readme.c example)
string(FIND "${readme}" "```c\n${example}```" place)
if(place LESS 0)
    message(FATAL_ERROR "README.md does not hold examples/readme.c as it is")
endif()
