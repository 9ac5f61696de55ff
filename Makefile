# `make help` lists the targets. Each feature keeps its rules in a fragment of its own,
# scripts/make/NAME.mk, which may use everything defined here; see docs/internals/contributing.md.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-print-directory --no-builtin-rules

JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN 2>/dev/null || echo 1)
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(JOBS)
endif

ifneq ($(word 2,$(MAKECMDGOALS)),)

# Several goals run one after another, each in a make of its own, so that `make setup test` sees
# what setup installed and `make clean all` does not race.
.PHONY: $(MAKECMDGOALS) goals-in-order
$(sort $(MAKECMDGOALS)): goals-in-order
	@:
goals-in-order:
	@$(foreach goal,$(MAKECMDGOALS),\
	  $(MAKE) $(goal) $(if $(filter setup,$(goal)),SETUP_GOALS='$(MAKECMDGOALS)') &&) :

else

# $(call files,DIRECTORIES,PATTERNS): every matching file below those directories, sorted.
files = $(sort $(foreach entry,$(filter-out %/node_modules,$(wildcard $(addsuffix /*,$1))),\
          $(call files,$(entry),$2) $(filter $2,$(entry))))
# $(call only,FILES): those whose paths contain a word of ONLY, if it is set.
only = $(if $(ONLY),$(foreach path,$1,\
         $(if $(strip $(foreach word,$(ONLY),$(findstring $(word),$(path)))),$(path))),$1)
# $(call quote,TEXT): one shell word.
quote = '$(subst ','\'',$1)'
# $(call remember,TEXT): a recipe that touches its target only when TEXT differs from last time.
remember = @mkdir -p $(@D); text=$(call quote,$1); \
           [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@
# $(call step,VERB) starts a recipe line: it prints a summary or, with V=1, the whole command.
step = $(if $(V),,@printf '  %-7s %s\n' $1 $@;) mkdir -p $(@D);

PKG_CONFIG ?= pkg-config
LUA_VERSION ?= 5.4
LUA_NAMES := lua$(LUA_VERSION) lua-$(LUA_VERSION) lua$(subst .,,$(LUA_VERSION)) lua
LUA ?= $(or $(shell for name in $(LUA_NAMES); do \
         $$name -e 'os.exit(_VERSION == "Lua $(LUA_VERSION)")' 2>/dev/null && echo $$name && break; \
         done),lua$(LUA_VERSION))
LUA := $(LUA)
LUA_PACKAGE := $(shell for name in $(LUA_NAMES); do \
         $(PKG_CONFIG) --exists "$$name >= $(LUA_VERSION) $$name < $(LUA_VERSION).99" 2>/dev/null && \
         echo $$name && break; done)
LUA_CFLAGS ?= $(if $(LUA_PACKAGE),$(shell $(PKG_CONFIG) --cflags $(LUA_PACKAGE)))
LUA_CFLAGS := $(patsubst -I%,-isystem %,$(LUA_CFLAGS))
LUA_LIBS ?= $(if $(LUA_PACKAGE),$(shell $(PKG_CONFIG) --libs $(LUA_PACKAGE)))

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wpedantic -Wstrict-prototypes -Wvla \
            -Wundef -Wpointer-arith -Wwrite-strings -Wformat=2 -Wno-format-nonliteral \
            -Wno-missing-field-initializers
CORE_FLAGS := -std=c11 -D_GNU_SOURCE -Icore -Icore/include $(WARNINGS) \
              -fPIC -fvisibility=hidden -fno-plt \
              $(if $(filter no,$(THREADS)),-DNIMBER_SINGLE_THREADED,-pthread)
BINDING_FLAGS := -Ilua -Ilua/include $(LUA_CFLAGS)
CORE_LIBS := -pthread -lm

VERSION := $(shell sed -n 's/.*define NIMBER_VERSION "\(.*\)"/\1/p' core/include/nimber/context.h)
SYSTEM := $(shell uname -s)

ifeq ($(SYSTEM),Darwin)
MODULE_LDFLAGS := -bundle -undefined dynamic_lookup
else
# Never unloaded, because finalizers may run after Lua has closed its libraries. It calls
# its own copy of the core, even in a host that has another.
MODULE_LDFLAGS := -shared -Wl,-z,nodelete -Wl,-Bsymbolic-functions
endif
# The rule compiler loads what it has built, which before glibc 2.34 takes a library. So does iconv
# on macOS.
BINDING_LIBS := $(if $(filter Linux,$(SYSTEM)),-ldl) $(if $(filter Darwin,$(SYSTEM)),-liconv)

CORE_SOURCES := $(filter-out core/store/sqlite/%,$(call files,core,%.c))
# SYSTEM_PARTS= leaves out what needs processes, a terminal or a C compiler, and THREADS=no builds
# for one thread. The command needs them all.
SYSTEM_PARTS ?= iconv processes terminal toolchain
SYSTEM_SOURCES := lua/system/files.c $(SYSTEM_PARTS:%=lua/system/%.c) \
                  $(if $(filter toolchain,$(SYSTEM_PARTS)),lua/compiler/compiled.c)
BINDING_SOURCES := $(call files,lua/binding,%.c) $(SYSTEM_SOURCES) \
                   $(if $(filter toolchain,$(SYSTEM_PARTS)),$(call files,lua/compiler/runtime,%.c))
LUA_SOURCES := $(call files,lua/nimber lua/command lua/compiler,%.lua)
EXTENSION_SOURCES := $(sort $(wildcard lua/binding/families/*.c lua/binding/extensions/*.c) \
                            $(SYSTEM_SOURCES))
MANIFEST := build/generated/manifest.c

# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %.c,build/obj/$1/%.o,$2)

# $(eval $(call variant,NAME,FLAGS,MODULE)): one way to compile and link the sources.
define variant
FLAGS_$1 = $$(CORE_FLAGS) $$(CPPFLAGS) $$(CFLAGS) $2
CORE_OBJECTS_$1 := $$(call objects,$1,$$(CORE_SOURCES))
BINDING_OBJECTS_$1 := $$(call objects,$1,$$(BINDING_SOURCES) $$(MANIFEST))

build/obj/$1/flags: FORCE
	$$(call remember,$$(CC) $$(FLAGS_$1) $$(BINDING_FLAGS) $$(LDFLAGS))

$$(BINDING_OBJECTS_$1): private EXTRA_FLAGS += $$(BINDING_FLAGS)
build/obj/$1/%.o: %.c build/obj/$1/flags
	$$(call step,CC) $$(CC) $$(FLAGS_$1) $$(EXTRA_FLAGS) -MMD -MP -c $$< -o $$@

$3: $$(CORE_OBJECTS_$1) $$(BINDING_OBJECTS_$1) build/generated/sources
	$$(call step,LINK) $$(CC) $$(FLAGS_$1) $$(MODULE_LDFLAGS) $$(LDFLAGS) \
	  $$(or $$(MODULE_OBJECTS),$$(filter %.o,$$^)) $$(CORE_LIBS) $$(BINDING_LIBS) -o $$@
endef

$(eval $(call variant,release,,build/nimber.so))

# Changes when a source is added or removed, which no timestamp shows.
build/generated/sources: FORCE
	$(call remember,$(CORE_SOURCES) $(BINDING_SOURCES) $(LUA_SOURCES))

$(MANIFEST): scripts/embed.lua $(LUA_SOURCES) build/generated/sources
	@command -v $(LUA) >/dev/null || { echo 'Lua 5.4 is missing: run `make setup`.' >&2; exit 1; }
	@case $$($(LUA) -v) in 'Lua 5.4.0 '*) echo 'nimber needs Lua 5.4.1 or later.' >&2; exit 1; esac
	$(call step,EMBED) $(LUA) scripts/embed.lua $(LUA_SOURCES) $(EXTENSION_SOURCES) >$@

.PHONY: all clean demo help FORCE

all: build/nimber.so ## Build the Lua module, the command and the C libraries

demo: all ## Solve Can I Win from a Lua script
	@LUA_CPATH_5_4='build/?.so;;' $(LUA) examples/can_i_win.lua

clean: ## Remove everything that was built
	rm -rf build

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1 /p' Makefile scripts/make/*.mk | sort | \
	  while read -r name text; do printf '  make %-12s %s\n' "$$name" "$$text"; done

# Installing comes last, since the other fragments add to its list.
include $(filter-out %/install.mk,$(sort $(wildcard scripts/make/*.mk))) scripts/make/install.mk
-include $(call files,build/obj build/lint,%.d)

endif
