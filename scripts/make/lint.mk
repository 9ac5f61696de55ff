# The linters and formatters. Each file has a stamp in build/lint, so a rerun checks what changed.

PACKAGES_FOR_format := clang-format
PACKAGES_FOR_lint += g++ clang clang-format clang-tidy lua-check

# Debian has neither of these tools, so they are installed in the user's cache.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nimber-tools
STYLUA_VERSION := 2.5.2
LUALS_VERSION := 3.17.1
CACHED_STYLUA := $(TOOLS)/stylua-$(STYLUA_VERSION)/node_modules/.bin/stylua
CACHED_LUALS := $(TOOLS)/luals-$(LUALS_VERSION)/bin/lua-language-server
STYLUA ?= $(CACHED_STYLUA)
LUALS ?= $(or $(shell command -v lua-language-server),$(CACHED_LUALS))

$(CACHED_STYLUA):
	@command -v npm >/dev/null || \
	  { echo 'Install npm, or pass STYLUA=path/to/stylua (with Lua 5.4 syntax).' >&2; exit 1; }
	npm install --silent --no-audit --no-fund --prefix $(TOOLS)/stylua-$(STYLUA_VERSION) \
	  @johnnymorganz/stylua-bin@$(STYLUA_VERSION)
$(CACHED_LUALS):
	@command -v micromamba >/dev/null || \
	  { echo 'Install lua-language-server, or micromamba to fetch it.' >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(TOOLS)/luals-$(LUALS_VERSION) \
	  --channel conda-forge lua-language-server=$(LUALS_VERSION)

CODE := $(call files,core lua scripts tests examples,%.c %.h %.cpp %.lua)
LINTED := $(call only,$(CODE) $(wildcard scripts/nimber))
LINTED_C := $(filter %.c %.h %.cpp,$(LINTED))
LINTED_LUA := $(filter %.lua scripts/nimber,$(LINTED))
TYPED_LUA := $(filter lua/%.lua scripts/%.lua examples/playground/lua/%.lua,$(CODE))

# A fragment whose C needs more flags, such as a library's -I, adds them to LINT_FLAGS.
LINT_FLAGS += $(CORE_FLAGS) $(BINDING_FLAGS)
CXX_LINT_FLAGS := -std=c++17 -Icore/include -Wall -Wextra -Wshadow -Wpedantic
CHECK_FORMAT = clang-format --dry-run --Werror $<
# clang-tidy counts aloud the warnings it has hidden in system headers, so it speaks only on failure.
tidy = report=$$(clang-tidy --quiet $< -- $1 2>&1) || { printf '%s\n' "$$report"; exit 1; }

# The warnings that take gcc's optimiser to find come from the build, where .ci/run counts them.
build/lint/%.c.ok: %.c .clang-format .clang-tidy
	$(call step,LINT) $(CHECK_FORMAT)
	@gcc $(LINT_FLAGS) -Werror -MMD -MP -MT $@ -MF $(@:.ok=.d) -fsyntax-only $<
	@clang $(LINT_FLAGS) -Werror -fsyntax-only $<
	@$(call tidy,$(LINT_FLAGS))
	@touch $@
build/lint/%.cpp.ok: %.cpp .clang-format .clang-tidy
	$(call step,LINT) $(CHECK_FORMAT)
	@g++ $(CXX_LINT_FLAGS) -Werror -fsyntax-only $<
	@$(call tidy,$(CXX_LINT_FLAGS))
	@touch $@
build/lint/%.h.ok: %.h .clang-format
	$(call step,LINT) $(CHECK_FORMAT)
	@touch $@
$(LINTED_LUA:%=build/lint/%.ok): build/lint/%.ok: % .luacheckrc
	$(call step,LINT) report=$$(luacheck --quiet --no-color $<) || { printf '%s\n' "$$report"; exit 1; }
	@touch $@

# StyLua takes far longer to start than to check a file, so it gets them all at once.
lint-style: | $(filter /%,$(STYLUA))
	@$(if $(LINTED_LUA),$(STYLUA) --check $(LINTED_LUA))

build/lint/types.ok: $(TYPED_LUA) .luarc.json | $(filter /%,$(LUALS))
	$(call step,TYPES) $(LUALS) --check=. --checklevel=Warning --trust_all_plugins=true \
	  --logpath=$(CURDIR)/build/lint/luals \
	  --metapath=$(CURDIR)/build/lint/luals/meta >$(@:.ok=.log) 2>&1; \
	  grep -q 'no problems found' $(@:.ok=.log) || \
	  { tr '\r' '\n' <$(@:.ok=.log) | grep -v '^[>= ]*[0-9/ ]*\(\[Found.*\)\?$$'; exit 1; }
	@touch $@

.PHONY: lint lint-files lint-style lint-types lint-tools format

lint-tools: ## Install the linters and formatters that are missing
	@sh scripts/setup.sh $(sort $(BASE_PACKAGES) $(PACKAGES_FOR_lint))
	@$(MAKE) --silent $(filter /%,$(STYLUA) $(LUALS))

lint: lint-tools ## Run the linters and check the formatting (ONLY=name picks files)
	@$(MAKE) --keep-going $(if $(filter output-sync,$(.FEATURES)),--output-sync) lint-files

lint-files: $(if $(filter $(TYPED_LUA),$(LINTED)),lint-types) lint-style $(LINTED:%=build/lint/%.ok)
	@:
lint-types: build/lint/types.ok

format: $(filter /%,$(STYLUA)) ## Format the code (ONLY=name picks files)
	@$(if $(LINTED_C),clang-format -i $(LINTED_C))
	@$(if $(LINTED_LUA),$(STYLUA) $(LINTED_LUA))
