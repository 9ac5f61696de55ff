-- What the tests of the rule compiler share: a cache of their own, and compiled games checked
-- against interpreted ones.

local assertions = require "support.assertions"
local files = require "support.files"
local nimber = require "nimber"

local build = require "nimber.compile.build"

local compiling = {}

-- Undefined behaviour traps, so the generated code needs no library. The compiler itself must not
-- inherit a preloaded sanitizer.
function compiling.use_sanitizers(flags)
  build.compiler = { "env", "-u", "LD_PRELOAD", "cc", table.unpack(flags) }
end

compiling.UNDEFINED = { "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error" }

build.lists_natively = true
build.directory = files.temporary_directory().path .. "/cache"
compiling.use_sanitizers(assertions.sanitized and compiling.UNDEFINED or {})

-- The interpreted and the compiled game of one definition.
function compiling.both(definition)
  if type(definition) == "function" then definition = { moves = definition } end
  definition.compile = false
  local interpreted = nimber.game(definition)
  definition.compile = true
  return interpreted, nimber.game(definition)
end

local function plain_moves(position)
  local moves = {}
  for index, move in ipairs(position:moves()) do
    moves[index] = { move.label, move.points, tostring(move.to) }
  end
  return moves
end

-- The answer to a query, or its error, as plain data.
function compiling.observe(position, query)
  local ok, result = pcall(query == "moves" and plain_moves or position[query], position)
  if ok then return { answer = result } end
  local cause = type(result.cause) ~= "table" and compiling.spell(result.cause) or nil
  return { code = result.code, message = result.message, cause = cause }
end

-- Returns what both gave.
function compiling.assert_agree(interpreted, compiled, state, query)
  local expected = compiling.observe(interpreted(state), query)
  local context = query .. " of " .. nimber.format(state)
  assertions.same(compiling.observe(compiled(state), query), expected, context)
  return expected
end

-- Any value as text that tells 3 from 3.0 and 0.0 from -0.0. It compiles.
function compiling.spell(value, depth)
  if value ~= value then return "nan" end
  if math.type(value) == "float" then return ("%a"):format(value) end
  if type(value) == "string" then return "'" .. value:gsub("%-nan", "nan") .. "'" end
  if type(value) == "function" or type(value) == "userdata" then return type(value) end
  if type(value) ~= "table" then return tostring(value) end
  if depth == 2 then return "{...}" end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = compiling.spell(key, 2)
      .. "="
      .. compiling.spell(item, (depth or 0) + 1)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

return compiling
