--- The rule compiler: from the Lua functions of a game to native code.
---
--- `bytecode` reads a function, `lower` gives its instructions one simple form, `infer` finds their
--- types, `emit` writes them as C while `program` gathers their upvalues as data, and `build` runs
--- the C compiler through a cache.
---
--- lua/binding/compiled loads the result, and holds the runtime that it calls.
local core = require "nimber.core"
local errors = require "nimber.errors"

if not (debug and io and os and package and string.dump) then
  errors.raise("unsupported", "compile = true needs Lua's debug, io, os and package libraries")
end

local Program = require "nimber.compile.program"
local build = require "nimber.compile.build"
local emit = require "nimber.compile.emit"

---@param interpreted nimber.Game Made from the definition, which is therefore valid.
---@param definition nimber.Definition
---@return nimber.Game
return function(interpreted, definition)
  local program = Program.new()
  for _, name in ipairs { "moves", "normalize", "split", "result" } do
    if definition[name] then program:add_rule(name, definition[name]) end
  end
  local path, watch = build.library(emit(program)), program.watch
  return core.compiled_game(interpreted, definition, path, program.data, function()
    watch:check()
  end)
end
