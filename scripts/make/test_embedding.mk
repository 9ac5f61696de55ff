# What the tests and the benchmark of embedding and installing need.

PACKAGES_FOR_test += git luajit luarocks python3

SCRIPT_TESTS := script_test script_modules_test
$(SCRIPT_TESTS:%=build/obj/asan/tests/c/%.o): private EXTRA_FLAGS += -Ilua/include
$(SCRIPT_TESTS:%=build/asan/tests/%): $(BINDING_OBJECTS_asan)
$(SCRIPT_TESTS:%=build/asan/tests/%): private CORE_LIBS += $(LUA_LIBS) $(BINDING_LIBS)

build/bench/frame_loop: examples/embedding/frame_loop.c build/lib/libnimber-lua.a
	$(call step,CC) $(CC) $(FLAGS_release) -Ilua/include $(LDFLAGS) $^ $(LUA_LIBS) $(CORE_LIBS) \
	  $(BINDING_LIBS) -o $@

# The core's tests for another processor, without sanitizers, which do not run under an emulator:
#     make test-cross CC=aarch64-linux-gnu-gcc EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu'
$(eval $(call variant,cross,,build/cross/nimber.so))
$(eval $(call test_programs,cross))
CROSS_RESULTS := $(patsubst tests/c/%.c,build/results/cross/%.log,\
                   $(filter-out $(SCRIPT_TESTS:%=tests/c/%.c),$(C_TESTS)))

build/results/cross/%.log: build/cross/tests/% FORCE
	$(RUN_TEST) $(EMULATOR) $<
.PRECIOUS: build/cross/tests/%

.PHONY: test-cross
test-cross: $(CROSS_RESULTS) ## Run the core's C tests, built by CC, under EMULATOR
	@sh scripts/run-test.sh --total $(CROSS_RESULTS)
