# Installing, the source archive and the rock. A fragment has a file installed and uninstalled with
#
#     INSTALL += PLACE:FILE[:NAME]
#
# where PLACE is one of PLACES, and NAME, which may hold a folder, is the file's own by default.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MODULEDIR ?= $(LIBDIR)/lua/$(LUA_VERSION)
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
CMAKEDIR ?= $(LIBDIR)/cmake/nimber
DATADIR ?= $(PREFIX)/share/nimber
MANDIR ?= $(PREFIX)/share/man
BASHDIR ?= $(PREFIX)/share/bash-completion/completions

PLACES := BIN LIB INCLUDE MODULE PKGCONFIG CMAKE DATA MAN BASH
directory_of = $($1DIR)$(if $(filter MAN,$1),/man1)

INSTALL += BIN:build/launcher:nimber MODULE:build/nimber.so $(LIBRARIES:%=LIB:%) \
           PKGCONFIG:build/nimber.pc PKGCONFIG:build/nimber-lua.pc \
           CMAKE:build/nimber-config.cmake CMAKE:build/nimber-config-version.cmake \
           DATA:examples/embedding/love/nimber_ffi.lua \
           $(foreach folder,core/include lua/include,$(foreach header,\
             $(call files,$(folder),%.h),\
             INCLUDE:$(header):$(header:$(folder)/%=%))) \
           $(foreach types,$(wildcard lua/types/*.lua),DATA:$(types):types/$(notdir $(types)))

# $(call entries,PLACES) and $(call installer,ACTION,PLACES)
entries = $(sort $(filter $(addsuffix :%,$1),$(INSTALL)))
files_of = $(foreach entry,$(call entries,$1),$(word 2,$(subst :, ,$(entry))))
installer = $(foreach place,$2,sh scripts/install.sh $1 \
              $(call quote,$(DESTDIR)$(call directory_of,$(place))) $(call entries,$(place)) &&) :

# These files depend on PREFIX, so root may have written them last time.
afresh = mkdir -p $(@D); rm -f $@

# The command finds the module from where it stands, so an installed tree can be moved.
build/launcher: scripts/nimber FORCE
	@$(afresh); $(LUA) scripts/launcher.lua "$$(command -v $(LUA))" \
	  $(if $(IN_ROCK),,$(call quote,$(BINDIR)) $(call quote,$(MODULEDIR))) <$< >$@ && chmod +x $@

space := $(subst ,, )
# $(call pkg_config,NAME,DESCRIPTION,PRIVATE LIBRARIES)
pc_path = $(call quote,$1=$(subst $(space),\$(space),$(subst @$(PREFIX)/,$${prefix}/,@$2)))
pkg_config = @$(afresh); printf '%s\n' $(call pc_path,prefix,$(PREFIX)) \
  $(call pc_path,libdir,$(LIBDIR)) $(call pc_path,includedir,$(INCLUDEDIR)) '' 'Name: $1' \
  'Description: $2' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -l$1' \
  $(call quote,Libs.private: $(strip $3)) | sed 's/^\([a-z]*\)=@/\1=/' >$@

build/nimber.pc: FORCE
	$(call pkg_config,nimber,A solver of impartial games,$(CORE_LIBS))
build/nimber-lua.pc: FORCE
	$(call pkg_config,nimber-lua,nimber with rules in Lua,$(LUA_LIBS) $(CORE_LIBS) $(BINDING_LIBS))

POINTER_BYTES = $(shell echo __SIZEOF_POINTER__ | $(CC) $(CPPFLAGS) $(CFLAGS) -E -P - | tail -n 1)
build/nimber-config.cmake build/nimber-config-version.cmake: build/%: scripts/cmake/%.in FORCE
	@$(afresh); $(LUA) scripts/cmake/fill.lua VERSION=$(VERSION) POINTER_BYTES=$(POINTER_BYTES) \
	  SHARED=$(call shared_name,) $(call quote,CMAKEDIR=$(CMAKEDIR)) \
	  $(call quote,LIBDIR=$(LIBDIR)) $(call quote,INCLUDEDIR=$(INCLUDEDIR)) \
	  $(call quote,CORE_LIBS=$(CORE_LIBS)) \
	  $(call quote,LUA_LIBS=$(strip $(LUA_LIBS) $(CORE_LIBS) $(BINDING_LIBS))) <$< >$@

.PHONY: install uninstall dist rock rockspec rock-files rock-install

install: $(call files_of,$(PLACES)) ## Install everything under DESTDIR and PREFIX
	@$(call installer,install,$(PLACES))
	@echo $(call quote,Installed nimber $(VERSION) under $(DESTDIR)$(PREFIX).)

uninstall: ## Remove what `make install` put there
	@$(call installer,uninstall,$(PLACES))

# What the rockspec runs. LuaRocks names the directories.
ROCK_PLACES := BIN MODULE DATA
rock-files: $(call files_of,$(ROCK_PLACES))
rock-install: rock-files
	@$(call installer,install,$(ROCK_PLACES))

RELEASE := nimber-$(VERSION)
ROCKSPEC := $(RELEASE)-1.rockspec
DISTRIBUTED := CHANGELOG.md LICENSE Makefile README.md $(ROCKSPEC) core docs examples lua scripts \
               tests $(wildcard .ci .clang-* .gitignore .lua* .stylua.toml)

dist: ## Make the source archive, build/nimber-VERSION.tar.gz
	@rm -rf build/$(RELEASE) && mkdir -p build/$(RELEASE) && cp -R $(DISTRIBUTED) build/$(RELEASE)
	@rm -rf build/$(RELEASE)/examples/playground/node_modules
	@tar -C build -czf build/$(RELEASE).tar.gz $(RELEASE) && rm -rf build/$(RELEASE)
	@echo build/$(RELEASE).tar.gz

PACKAGES_FOR_rock := luarocks
rock: dist ## Pack a source rock, build/nimber-VERSION-1.src.rock
	@$(MAKE) rockspec URL=$(call quote,file://$(CURDIR)/build/$(RELEASE).tar.gz)
	@cd build && luarocks --lua-version 5.4 pack $(ROCKSPEC)

URL ?= git+file://$(CURDIR)
rockspec: ## Write a rockspec in build/ that fetches from URL, by default this repository
	@mkdir -p build; { grep -v -e '^source = ' -e 'make rockspec' $(ROCKSPEC); \
	  printf 'source = { url = [[%s]] }\n' $(call quote,$(URL)); } >build/$(ROCKSPEC)
	@echo build/$(ROCKSPEC)
