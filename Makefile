# A thin front for CMake. Pass options as in `make CMAKE_FLAGS=-DSCRIM_WERROR=ON`.
BUILD ?= build
JOBS ?= $(shell nproc)

.PHONY: all setup demo test bench clean

all:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

test:
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

clean:
	rm -rf $(BUILD)
