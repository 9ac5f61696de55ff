# libnimber is the core. libnimber-lua is the core, the Lua module and nimber_script_open.

# Until 1.0 a minor release may change the layout of structures.
ABI_VERSION := $(basename $(VERSION))

ifeq ($(SYSTEM),Darwin)
shared_link = $1.dylib
shared_name = $1.$(ABI_VERSION).dylib
shared_flags = -dynamiclib -install_name @rpath/$1
# Here a partial link makes hidden symbols local by itself.
LOCALIZE := :
else
shared_link = $1.so
shared_name = $1.so.$(ABI_VERSION)
shared_flags = -shared -Wl,-soname,$1 -Wl,-Bsymbolic-functions
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
LOCALIZE = $(OBJCOPY) --localize-hidden
endif

# $(eval $(call library,NAME,OBJECTS,LIBRARIES)). The archive holds one object, because only then
# can the functions that the sources share be kept out of a host's sight.
define library
build/lib/$1.a: $2 build/generated/sources
	$$(call step,AR) $$(CC) $$(CFLAGS) $$(PARTIAL_LINK) $$(filter %.o,$$^) -o $$(@:.a=.o) && \
	  $$(LOCALIZE) $$(@:.a=.o) && rm -f $$@ && $$(AR) rcs $$@ $$(@:.a=.o) && rm $$(@:.a=.o)

build/lib/$(call shared_name,$1): $2 build/generated/sources
	$$(call step,LINK) $$(CC) $$(FLAGS_release) $$(call shared_flags,$$(@F)) $$(LDFLAGS) \
	  $$(filter %.o,$$^) $3 -o $$@

build/lib/$(call shared_link,$1): build/lib/$(call shared_name,$1)
	@ln -sf $$(<F) $$@

LIBRARIES += $(addprefix build/lib/,$1.a $(call shared_name,$1) $(call shared_link,$1))
endef

# Under -flto, gcc would leave intermediate code, in which objcopy sees no symbols.
PARTIAL_LINK = -r -nostdlib $(if $(filter -flto%,$(CFLAGS)),\
                 $(if $(findstring clang,$(shell $(CC) --version)),,-flinker-output=nolto-rel))

$(eval $(call library,libnimber,$(CORE_OBJECTS_release),$$(CORE_LIBS)))
$(eval $(call library,libnimber-lua,$(CORE_OBJECTS_release) $(BINDING_OBJECTS_release),\
         $$(LUA_LIBS) $$(CORE_LIBS) $$(BINDING_LIBS)))

.PHONY: libraries
all: libraries
libraries: $(LIBRARIES) ## Build libnimber and libnimber-lua, static and shared, in build/lib
