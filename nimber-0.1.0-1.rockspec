rockspec_format = "3.0"
package = "nimber"
version = "0.1.0-1"

-- `luarocks make` fetches nothing. `make rockspec URL=...` writes a copy with a source to fetch.
source = { url = "file://nimber-0.1.0.tar.gz" }

description = {
  summary = "A solver of impartial games",
  detailed = "State the rules of a game in a few lines of Lua; a C core does the search.",
  license = "MIT",
}

supported_platforms = { "unix" }
dependencies = { "lua >= 5.4, < 5.5", "argparse >= 0.7", "lpeg >= 1.0" }

build = {
  type = "make",
  build_target = "rock-files",
  install_target = "rock-install",
  variables = {
    IN_ROCK = "yes",
    CFLAGS = "$(CFLAGS)",
    LUA = "$(LUA)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    BINDIR = "$(BINDIR)",
    MODULEDIR = "$(LIBDIR)",
    DATADIR = "$(PREFIX)",
  },
  copy_directories = { "docs", "examples" },
}
