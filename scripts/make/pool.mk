# The program with which tests/bench/pool.lua times each kernel of the sweep.

build/bench/pool_kernels: build/obj/release/tests/bench/pool_kernels.o $(CORE_OBJECTS_release)
	$(call step,LINK) $(CC) $(FLAGS_release) $(LDFLAGS) $^ $(CORE_LIBS) -o $@
