std = "lua54"
max_line_length = 100
exclude_files = { "build" }
self = false

-- LuaUnit finds tests among the globals.
files["tests/lua"] = { ignore = { "11[123]/[Tt]est.*" } }
-- Definitions name arguments that they never use.
files["lua/types"] = { unused = false, unused_args = false, allow_defined_top = true }
