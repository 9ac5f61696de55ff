-- The rules whose facts release 0.1.0 wrote into tests/fixtures/fingerprints1.book, under Lua 5.4:
-- the Grundy value of the heap 900 of each, with the number 3. They must stay as they are.

local TAKE = [[
  local nimber, number = ...
  %s
  return nimber.game { id = %q, version = 1, moves = function(n, move)
    for take = 1, math.min(n, %s) do move(n - take) end
  end }]]

local SOURCES = {
  upvalue = TAKE:format("", "upvalue", "number"),
  global = TAKE:format("function most() return MAX end MAX = number", "global", "most()"),
  object = TAKE:format(
    "local c = setmetatable({ k = number }, { __index = { most = function(c) return c.k end } })",
    "object",
    "c:most()"
  ),
  cache = TAKE:format(
    "local seen = {} local function most(n) seen[n] = true return number end",
    "cache",
    "most(n)"
  ),
  module = TAKE:format("package.loaded.first = { number }", "module", 'require("first")[1]'),
  asks = TAKE:format("local heap = nimber.games.nim(number)", "asks", "heap:grundy()"),
  predicate = [[local nimber, number = ...
    return nimber.subtraction(function(take) return take <= number end,
      { id = "predicate", version = 1 })]],
  -- That release did not see the number in these.
  alias = TAKE:format(
    "package.loaded.first = { number } local require = require",
    "alias",
    'require("first")[1]'
  ),
  loaded = TAKE:format("package.loaded.first = { number }", "loaded", "package.loaded.first[1]"),
  strings = TAKE:format(
    "getmetatable('').__call = function() return number end",
    "strings",
    "('')()"
  ),
}

return function(name, number)
  local globals = setmetatable({}, { __index = _G })
  return assert(load(SOURCES[name], "=rules", "t", globals))(require "nimber", number)
end
