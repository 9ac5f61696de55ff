# The optional modules: books need SQLite, and sweeps over several machines need MPI. Each is
# built where its library is found; SQLITE=no and MPI=no leave them out.

PACKAGES_FOR_sqlite := $(if $(filter no,$(SQLITE)),,libsqlite3-dev)
PACKAGES_FOR_mpi := $(if $(filter no,$(MPI)),,libopenmpi-dev openmpi-bin) $(PACKAGES_FOR_sqlite)
PACKAGES_FOR_test += $(PACKAGES_FOR_mpi) sqlite3
PACKAGES_FOR_lint += libsqlite3-dev libopenmpi-dev

# $(call package_with,NAME,VERSION): the name, if pkg-config knows that version or a later one.
package_with = $(shell $(PKG_CONFIG) --atleast-version=$2 $1 2>/dev/null && echo $1)
# A book writes from a thread of its own.
SQLITE_PACKAGE := $(if $(filter no,$(SQLITE) $(THREADS)),,$(call package_with,sqlite3,3.30))
MPI_PACKAGE := $(if $(filter no,$(MPI)),,$(call package_with,ompi-c,3))

# A module has its own copy of the few parts of the core that it uses.
BOOK_SOURCES := $(call files,core/store/sqlite,%.c) lua/system/sqlite.c lua/binding/text/printable.c \
                $(call files,core/base,%.c)

# $(eval $(call optional_module,VARIANT,FILE,SOURCES,PACKAGE))
define optional_module
$2: $$(call objects,$1,$3)
	$$(call step,LINK) $$(CC) $$(FLAGS_$1) $$(MODULE_LDFLAGS) $$(LDFLAGS) $$^ \
	  $$(shell $$(PKG_CONFIG) --libs $4) $$(CORE_LIBS) -o $$@
$$(call objects,$1,$$(filter-out core/base/%,$3)): private EXTRA_FLAGS += \
  $$(BINDING_FLAGS) $$(call headers_of,$4)
endef
headers_of = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1))

ifneq ($(SQLITE_PACKAGE),)
$(eval $(call optional_module,release,build/nimber/sqlite.so,$(BOOK_SOURCES),$(SQLITE_PACKAGE)))
$(eval $(call optional_module,asan,build/asan/nimber/sqlite.so,$(BOOK_SOURCES),$(SQLITE_PACKAGE)))
all: build/nimber/sqlite.so
$(patsubst %,build/results/lua-asan/book_%test.log,rules_ format_ locks_ faults_) \
build/results/lua-asan/book_test.log: build/asan/nimber/sqlite.so
INSTALL += MODULE:build/nimber/sqlite.so:nimber/sqlite.so
LINT_FLAGS += $(call headers_of,$(SQLITE_PACKAGE))
endif

ifneq ($(MPI_PACKAGE),)
$(eval $(call optional_module,release,build/nimber/mpi.so,lua/system/mpi.c,$(MPI_PACKAGE)))
all: build/nimber/mpi.so
INSTALL += MODULE:build/nimber/mpi.so:nimber/mpi.so
LINT_FLAGS += $(call headers_of,$(MPI_PACKAGE))
endif

.PHONY: sqlite mpi
sqlite: all ## Build with books and sweeps, which need SQLite
	@[ -n "$(SQLITE_PACKAGE)" ] || $(call lacking,SQLite 3.30 or later with its headers)
mpi: sqlite ## Build with sweeps over several machines, which need Open MPI
	@[ -n "$(MPI_PACKAGE)" ] || $(call lacking,Open MPI 3 or later with its headers)
