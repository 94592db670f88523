# A thin front for CMake. Pass it options as in `make CMAKE_FLAGS=-DSCRIM_WERROR=ON`.
BUILD ?= build
JOBS ?= $(shell nproc)

.PHONY: all demo test bench gallery package clean

all:
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

demo:
	tools/setup build
	$(MAKE) all
	$(BUILD)/scrim render assets/demo/terrarium.x -o $(BUILD)/demo.png
	@echo "Wrote $(BUILD)/demo.png"

test:
	tools/setup test
	$(MAKE) all CMAKE_FLAGS="-DSCRIM_BUILD_TESTS=ON $(CMAKE_FLAGS)"
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure

bench:
	tools/setup test
	$(MAKE) all
	$(BUILD)/bench-compare $(BENCH_FLAGS)

gallery: all
	examples/gallery/make.sh $(BUILD)/scrim

package: all
	cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
