-- Compiled games: their answers, errors and limits, and what the compiler refuses.

local compiling = require "support.compiling"
local core = require "nimber.core"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local agree, same, raises = compiling.assert_agree, support.assert_same, support.assert_error

local function compile(source, ...)
  return nimber.game { moves = assert(load(source, "=rules"))(...), compile = true }
end

-- One build for many rules: the state picks one by name.
local function one_of(rules)
  return compiling.both(function(state, move)
    if type(state) == "string" then return rules[state](move) end
  end)
end

TestCompiledAnswers = {}

function TestCompiledAnswers.test_kayles_with_sums_split_and_normalize()
  local interpreted, compiled = compiling.both {
    moves = function(row, move)
      for first = 1, #row do
        for last = first, math.min(first + 1, #row) do
          if not row:sub(first, last):find "%." then
            local left, right = row:sub(1, first - 1), row:sub(last + 1)
            move(
              first % 2 == 0 and nimber.sum(left, right) or left .. "." .. right,
              { first, last }
            )
          end
        end
      end
    end,
    split = function(row)
      local parts = {}
      for pins in row:gmatch "[^.]+" do
        table.insert(parts, pins)
      end
      return parts
    end,
    normalize = string.lower,
    show = function(row)
      return ("%q"):format(row)
    end,
  }
  for _, row in ipairs { "", "I", "III.II", "IIIIIII" } do
    for _, query in ipairs { "moves", "grundy", "remoteness", "explain" } do
      agree(interpreted, compiled, row, query)
    end
    same(compiled(row):misere():grundy(), interpreted(row):misere():grundy())
  end
  same(compiled(("I"):rep(27)):grundy(), 8)
  same(core.definition(compiled).normalize, string.lower)
end

function TestCompiledAnswers.test_threads_give_the_same_values()
  local interpreted, compiled = compiling.both(function(heaps, move)
    for index, heap in ipairs(heaps) do
      for take = 1, math.min(heap, 3) do
        heaps[index] = heap - take
        move { heaps[1], heaps[2], heaps[3], tag = "row " .. heaps[1] % 2 }
      end
      heaps[index] = heap
    end
  end)
  same(compiled({ 25, 22, 19 }):grundy { threads = 4 }, 25 % 4 ~ 22 % 4 ~ 19 % 4)
  local bad = { 40, 40, 40, "x" }
  local expected = compiling.observe(interpreted(bad), "grundy")
  raises("rule", expected.message, compiled(bad).grundy, compiled(bad), { threads = 4 })
end

-- A search takes short keys by a way of their own. Each option raises, and so shows its state.
function TestCompiledAnswers.test_a_search_gets_the_states_that_the_rule_gave()
  local EDGES = { 0, 1, 191, 192, 255, 256, 65535, 65536, (1 << 40) - 1, 1 << 40, -1, 7.0, "a", {} }
  local interpreted, compiled = compiling.both(function(state, move)
    local size = assert(type(state) == "table" and state.size, "reached")
    local a, b, c = EDGES[state[1]], EDGES[state[2]], EDGES[state[3]]
    local kept = { a }
    if size == 0 then move(a, { b }) end
    if size == 1 then move(kept, kept[1] .. b) end
    if size == 2 then move(c and { a, b } or { a }) end
    if size == 3 then move({ a, b, c }, "label") end
    if size == 4 then move { 3, a, b, c } end
    if size == 5 then move { a, 0, 1, 2, b } end
    if size == 6 then move { a, 0, 1, 2, 3, b } end
  end)
  math.randomseed(3)
  for round = 1, 1000 do
    local most = round % 2 == 0 and 8 or #EDGES + 1
    local state = { math.random(most), math.random(most), math.random(most), size = round % 7 }
    agree(interpreted, compiled, state, "grundy")
  end
end

function TestCompiledAnswers.test_closures_and_the_collector()
  local interpreted, compiled = one_of {
    list = function(move)
      local list, sizes, getters = nil, {}, {}
      for count = 1, 20000 do
        local index = count
        local node = { rest = list, name = "n" .. index, sum = nimber.sum(index) }
        if index % 5000 == 0 then
          list, sizes[node] = node, index
          getters[#getters + 1] = function()
            index = index + 1
            return node.name, index
          end
        end
      end
      for _, get in ipairs(getters) do
        move(list.sum, { sizes[list], get() })
        move(0, { list.name, get() })
        list = list.rest
      end
    end,
    tail_calls = function(move)
      local function count(n, total)
        if n == 0 then return total end
        return count(n - 1, total + n)
      end
      move(count(1000000, 0))
    end,
    recursion = function(move)
      local function depth(n)
        return n == 0 and {} or { #depth(n - 1) }
      end
      move(depth(3000))
    end,
  }
  for _, name in ipairs { "list", "tail_calls", "recursion" } do
    luaunit.assertNotNil(agree(interpreted, compiled, name, "moves").answer)
  end
end

function TestCompiledAnswers.test_strings_reach_the_build_only_as_data()
  local text = '*/"\\\n#include <nowhere>\0%s??/'
  local game =
    compile(("local s = ... return function(_, move) move(%q, s) end"):format(text), text)
  local move = game(0):moves()[1]
  same({ move.label, move.to.state }, { text, text })
  local directory = require("nimber.compile.build").directory
  for _, name in ipairs(support.list_files(directory)) do
    luaunit.assertNil(support.read_file(directory .. "/" .. name):find("nowhere", 1, true))
  end
end

function TestCompiledAnswers.test_stripped_functions_and_long_constructors()
  local items = {}
  for index = 1, 300 do
    items[index] = ("k%d = 'v%d'"):format(index, index)
  end
  local source =
    "local _, move = ... if false then local _ = { %s } end move(({ %s})[300], ('ab'):upper())"
  local rule = load(source:format(table.concat(items, ","), ("7, "):rep(300)))
  local move = nimber.game { moves = load(string.dump(rule, true)), compile = true }(0):moves()[1]
  same({ move.label, move.to.state }, { "AB", 7 })
end

TestCompiledErrors = {}

function TestCompiledErrors.test_errors_of_moves_are_the_interpreters()
  local rules = {}
  for _, body in ipairs {
    "local t = {} move(t[1] + 1)",
    "move(1) move(1 // 0)",
    "error { reason = 1 }",
    "error(42)",
    "assert(false, 'no ' .. nimber.format { 1 })",
    "undefined()",
    "move()",
    "move(0.5)",
    "move(2.0 ^ 60)",
    "move { 1, { x = move } }",
    "move { [true] = 1 }",
    "local t = {} t[1] = t move(t)",
    "move(1, move)",
    "move(1, 1, 'points')",
    "move(1, 1, 5)",
    "move(nimber.sum(1, nil))",
    "move { nimber.over }",
    "move(('x'):rep(1 << 24))",
    "return { 1, 2 }",
    "for _ in next, {}, nil, 1 do end",
    "local function f() return 1 + f() end f()",
    "if not move(1) then error 'late' end",
  } do
    rules[body] =
      load("local nimber = ... return function(move) " .. body .. " end", "=rules")(nimber)
  end
  local interpreted, compiled = one_of(rules)
  for body in pairs(rules) do
    luaunit.assertNotNil(agree(interpreted, compiled, body, "moves").code, body)
    agree(interpreted, compiled, body, "wins")
  end
  local position = compiled "error { reason = 1 }"
  same(raises("rule", "it raised a table", position.wins, position).cause, { reason = 1 })
end

function TestCompiledErrors.test_errors_of_the_other_rules_are_the_interpreters()
  local RETURNS =
    { { 1, nil, 3 }, { x = 1 }, 0.5, "win", "lose", "win\0", true, false, { 0.5 }, nimber.over }
  local function rule(index)
    return RETURNS[index]
  end
  for _, name in ipairs { "normalize", "split", "result" } do
    local interpreted, compiled = compiling.both {
      moves = function(index, move)
        if index == 8 then move(nimber.sum(4, 4)) end
      end,
      [name] = rule,
    }
    for index = 1, #RETURNS + 1 do
      agree(interpreted, compiled, index, "outcome")
    end
  end
end

function TestCompiledErrors.test_refusals_name_the_line_and_the_construct()
  for construct, body in pairs {
    ["print"] = "print(n)",
    ["xpcall"] = "xpcall(move, move)",
    ["math.random"] = "move(math.random(3))",
    ["string.pack"] = "move(n:pack(1))",
    ["assigning to a global variable: declare 'total' with local"] = "total = n",
    ["assigning to a variable that is outside the rule: make 'count'"] = "count = count + 1",
    ["a <close> variable"] = "local _ <close> = n",
    ["a nimber.game"] = "move(other(n):grundy())",
    ["io.write, which is in a table used here"] = "tools[n]()",
    ["the table of globals as a value"] = "move(_ENV[n])",
  } do
    local source =
      "local count, known, other, tools = 0, {}, ...\nreturn function(n, move)\n%s\nend"
    local upvalues = { nimber.game(print), { io.write } }
    raises(
      "unsupported",
      "rules:3: cannot compile " .. construct,
      compile,
      source:format(body),
      table.unpack(upvalues)
    )
  end
end

function TestCompiledErrors.test_code_that_cannot_run_is_not_refused()
  local game = compile "local DEBUG = false return function(n) if DEBUG then print(n) end end"
  same(game(1):wins(), false)
end

function TestCompiledErrors.test_refusals_that_only_a_run_can_show()
  local steps = { 1, extra = 2 }
  local game = compile(
    [[local steps = ...

    return function(n, move)
      if n == 1 then table.insert(steps, steps.extra) end
      if n == 2 then move(#{ 1, nil, 3 }) end
      if n == 3 then move(tostring({}):sub(1, 5)) end
      if n == 4 then move(steps[n] + 1) end
    end]],
    steps
  )
  for state, text in ipairs {
    "rules:4: cannot compile changing an outside table whose fields the rules also read by name",
    "rules:5: cannot compile the length of a table with holes",
    "rules:6: cannot compile the text of a table",
  } do
    raises("unsupported", text, game(state).moves, game(state))
  end
  steps[4] = 0
  same(game(4):moves()[1].to.state, 1)
  same(game(5):wins(), false)
end

function TestCompiledErrors.test_a_host_can_forbid_compiling()
  local define = require "nimber.define" { refusal = "not here" }
  raises("unsupported", "not here", define, { moves = function() end, compile = true })
end

TestCompiledLimits = {}

function TestCompiledLimits.test_endless_and_greedy_rules()
  local function spin()
    return spin()
  end
  local rules = {
    loop = function()
      repeat
      until false
    end,
    tail_call = spin,
    garbage = function()
      for index = 1, math.huge do
        local _ = { index, "x" .. index }
      end
    end,
    pattern = function()
      return ("a"):rep(100):find(("a*"):rep(20) .. "b")
    end,
    copying = function()
      table.move({}, 1, 1 << 60, 2, {})
    end,
    greedy = function()
      local kept = {}
      for index = 1, math.huge do
        kept[index] = {}
      end
      return kept
    end,
  }
  local _, game = one_of(rules)
  for name in pairs(rules) do
    local limits = { seconds = name == "greedy" and 60 or 0.05, memory = 16 << 20 }
    local problem = raises("limit", "limit", game(name).wins, game(name), limits)
    same(problem.limit, name == "greedy" and "memory" or "seconds", name)
  end
  same(game(0):wins(), false)
end
