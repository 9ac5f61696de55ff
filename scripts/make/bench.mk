# The benchmarks, one at a time so that each has the machine to itself.

PACKAGES_FOR_bench = $(PACKAGES_FOR_test)

BENCHMARKS := $(strip $(call only,$(sort $(wildcard tests/bench/*.lua))))

# A baseline is always built at -O2, whatever flags the product gets.
build/baselines/%: tests/baselines/%.cpp
	$(call step,CXX) $(CXX) -O2 $< -o $@
build/baselines/%: tests/baselines/%.c
	$(call step,CC) $(CC) -O2 $< -o $@

.PHONY: bench
bench: test-inputs ## Measure speed and memory against the baselines (ONLY=name picks files)
	@[ -n "$(BENCHMARKS)" ] || { echo 'No benchmark matches.' >&2; exit 1; }
	@failed=0; for file in $(BENCHMARKS); do \
	  echo "$$file"; $(call lua_environment,build) $(LUA) $$file || failed=1; \
	done; exit $$failed

.PHONY: signature
signature: build/nimber.so ## Write the work that a fixed set of queries takes to tests/signature.txt
	@$(call lua_environment,build) $(LUA) tests/signature.lua >build/signature.txt
	@cp build/signature.txt tests/signature.txt; cat tests/signature.txt
