-- Every operator and library function of compiled rules, on edge values, against Lua's own.

local compiling = require "support.compiling"
local library = require "nimber.compile.library"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local SCALE = tonumber(os.getenv "NIMBER_RANDOM_RULES") and 20 or 1
local spell = compiling.spell

-- stylua: ignore
local VALUES = {
  0, 1, -1, 2, 3, -3, 10, 63, 64, -64, 255, 256, 1 << 53, (1 << 53) + 1, math.maxinteger,
  math.mininteger, 0.0, -0.0, 1.0, 0.5, -2.5, 1e15, 1e100, 2.0 ^ 53, 2.0 ^ 63, -2.0 ^ 63, math.huge,
  -math.huge, 0 / 0, "", "a", "abc", "Hello, World", "a\0b", "a\0c", "\xFF", "3", " -0x10 ", "1e2",
  "2.5", "9223372036854775808", "-9223372036854775808", "inf", "1 2", "#", true, false,
  { 3, 1, 2 }, { "b", "a" }, {}, { x = 1 }, nimber.over, nimber.sum(1, { 2 }), math.abs,
}

-- A case names its arguments by index into VALUES, or holds them as strings and arrays.
local function argument(given)
  if math.type(given) then given = VALUES[given] end
  if type(given) ~= "table" then return given end
  local copy = {}
  for key, value in pairs(given) do
    copy[key] = value
  end
  return copy
end

local FUNCTIONS = {}
for value, builtin in pairs(library.builtins) do
  if builtin.name ~= "move" then FUNCTIONS[builtin.name] = value end
end
local LIBRARY_NAMES = {}
for name in pairs(FUNCTIONS) do
  table.insert(LIBRARY_NAMES, name)
end
table.sort(LIBRARY_NAMES)

local OPERATORS = { "-a", "~a", "#a", "not a", "a[b]" }
for operator in ("+ - * / // % ^ & | ~ << >> < <= == .."):gmatch "%S+" do
  table.insert(OPERATORS, "a " .. operator .. " b")
end
for _, expression in ipairs(OPERATORS) do
  FUNCTIONS[expression] = load("return function(a, b) return " .. expression .. " end")()
end

function FUNCTIONS.loop(first, last, step)
  local seen = {}
  for index = first, last, step do
    seen[#seen + 1] = index
    if #seen == 3 then break end
  end
  return seen
end

function FUNCTIONS.matches(subject, pattern)
  local found = {}
  for first, second in subject:gmatch(pattern) do
    found[#found + 1] = { first, second }
  end
  return found
end

-- Equal items and orders that are not strict show which comparisons are made.
function FUNCTIONS.sort_by(items, kind)
  table.sort(items, function(a, b)
    return a % 5 < b % 5 or (kind == "invalid" and a % 7 == b % 7)
  end)
end

-- Pairs of a key and a value, where 0 stands for nil.
function FUNCTIONS.edit(edits)
  local edited = {}
  for index = 1, #edits, 2 do
    edited[edits[index]] = edits[index + 1] > 0 and edits[index + 1] or nil
  end
  local before, visited = nimber.format(edited), 0
  for key, value in pairs(edited) do
    visited = visited + 1
    if value % 3 > 0 then edited[key] = nil end
  end
  return before, visited, edited
end

local interpreted, compiled = compiling.both(function(case, move)
  local arguments = {}
  for index = 2, #case do
    arguments[index - 1] = argument(case[index])
  end
  local results = table.pack(FUNCTIONS[case[1]](table.unpack(arguments, 1, #case - 1)))
  move(0, spell(results) .. spell(arguments))
end)

local REFUSALS = {
  "text of a table",
  "table with holes",
  "conversion of string.format",
  "metatable of a string",
  "inside pcall",
  "pcall of",
  "reading the message",
}

local function check(case)
  local expected = compiling.observe(interpreted(case), "moves")
  local seen = compiling.observe(compiled(case), "moves")
  for _, refusal in ipairs(seen.code == "unsupported" and REFUSALS or {}) do
    if seen.message:find(refusal, 1, true) then return false end
  end
  support.assert_same(seen, expected, spell(case))
  return not seen.code
end

-- 0 is nil.
local function any_value()
  return math.random(0, #VALUES)
end

local function random_text(pieces, most)
  local text = {}
  for index = 1, math.random(0, most) do
    text[index] = pieces[math.random(#pieces)]
  end
  return table.concat(text)
end

local function random_array(size, least, most)
  local array = {}
  for index = 1, size do
    array[index] = math.random(least, most)
  end
  return array
end

TestCompiledLibrary = {}

function TestCompiledLibrary.setUp()
  math.randomseed(7)
end

function TestCompiledLibrary.test_operators_on_pairs_of_edge_values()
  for _, expression in ipairs(OPERATORS) do
    for a = 0, #VALUES do
      for b = 0, expression:find "b" and #VALUES or 0 do
        if SCALE > 1 or b == 0 or math.random(4) == 1 then check { expression, a, b } end
      end
    end
  end
end

function TestCompiledLibrary.test_numeric_loops()
  for _ = 1, 2000 * SCALE do
    check { "loop", math.random(42), math.random(42), math.random(42) }
  end
end

-- Lua would take for ever over these, or all memory.
local function is_endless(case)
  local function is_large(index)
    return math.abs((tonumber(VALUES[case[index]]) or 0) + 0.0) > 1000
  end
  return case[1] == "string.rep" and is_large(3)
    or case[1] == "table.move" and (is_large(3) or is_large(4))
end

function TestCompiledLibrary.test_every_function_on_random_arguments()
  for _, name in ipairs(LIBRARY_NAMES) do
    local answered = name == "error" or name == "pcall"
    for round = 1, 250 * SCALE do
      local case = { name }
      for index = 2, round % 6 + 1 do
        local is_likely = math.random(3) > 1
        case[index] = not is_likely and any_value()
          or index > 2 and math.random(7)
          or name:find "^string" and math.random(30, 37)
          or (name:find "table" or name:find "next" or name:find "raw") and math.random(48, 51)
          or any_value()
      end
      answered = not is_endless(case) and check(case) or answered
    end
    luaunit.assertTrue(answered, name .. " never gave an answer")
  end
end

function TestCompiledLibrary.test_patterns()
  -- stylua: ignore
  local items = {
    "a", "b", "1", ".", "%a", "%d", "%S", "%.", "[ab]", "[^a]", "[a-c%d]", "[]]", "(", ")", "()",
    "(a)", "(.-)", "(%w+)", "*", "+", "-", "?", "^", "$", "%b()", "%f[%w]", "%1", "%", "[", "\0",
  }
  for _ = 1, 1000 * SCALE do
    local subject = random_text({ "a", "a", "b", "1", " ", "(", ")", ".", "]", "\0" }, 8)
    local pattern = random_text(items, 4)
    check { "string.find", subject, pattern, math.random(0, 7) }
    check { "string.match", subject, pattern }
    check { "matches", subject, pattern }
    check { "string.gsub", subject, pattern, random_text({ "x", "%0", "%1", "%2", "%%", "%" }, 2) }
    check { "string.gsub", subject, pattern, { a = "A", b = false, [1] = 7, ["1"] = true } }
  end
end

function TestCompiledLibrary.test_formats()
  for _ = 1, 3000 * SCALE do
    local modifiers = random_text({ "-", "+", " ", "#", "0", "5", "12", ".", ".3" }, 3)
    local at = math.random(16)
    check {
      "string.format",
      "<%" .. modifiers .. ("diuoxXaefgGcs%Fl"):sub(at, at) .. ">",
      any_value(),
    }
  end
end

function TestCompiledLibrary.test_sorting_makes_the_comparisons_that_lua_makes()
  for size = 0, 130 do
    check { "sort_by", random_array(size, 0, 99), "strict" }
    check { "sort_by", random_array(size, 0, 99), "invalid" }
  end
end

function TestCompiledLibrary.test_tables_under_random_edits()
  for _ = 1, 300 * SCALE do
    local edits = random_array(2 * math.random(40), -3, math.random(20))
    edits[2 * math.random(#edits // 2) - 1] = math.random(200)
    luaunit.assertTrue(check { "edit", edits })
  end
end
