-- Slips that used to pass in silence: unknown names, rounded floats, labels that follow an order.
local nimber = require "nimber"
local support = require "support"

require "support.compiling"

local same, raises, contains = support.assert_same, support.assert_error, support.assert_contains

local COMPILE = { false, support.has_compiler or nil }

TestNames = {}

function TestNames.test_an_unknown_name_in_an_expression_is_refused()
  for name, words in pairs {
    pik = { "solve", "pool", 10, 25, "--allow", "pik ~= 1" },
    target = { "solve", "pool", 5, 9, "--result", "total > 99 and total == target and 'win'" },
    win = { "solve", "pool", 5, 9, "--result", "total == 7 and win" },
    m = { "table", "wythoff", "0..3", "0..3", "--where", "a ~= m" },
    k = { "guess", "kayles", "function(n) return n ~= k end", "1..5" },
    loss = { "guess", "kayles", "n > 0 and 'win' or loss", "1..5" },
  } do
    local result = support.nimber(words)
    same({ result.status, result.stdout }, { 2, "" }, result.stderr)
    contains(result.stderr, ("the name '%s' is unknown"):format(name))
  end
end

function TestNames.test_fields_strings_locals_and_libraries_are_no_unknown_names()
  for _, words in ipairs {
    {
      "solve",
      "pool",
      4,
      6,
      "--allow",
      "({ pik = math.abs(total) }).pik ~= 0x1f and 'a b' ~= 1e3",
    },
    { "table", "wythoff", "0..3", "0..3", "--where", "gcd(a, b) == 1 -- only coprime" },
    { "guess", "kayles", "function(n) local k = n; memo = memo or k; return k > 0 end", "1..5" },
  } do
    local result = support.nimber(words)
    same({ result.status, result.stderr }, { 0, "" })
  end
end

TestFloats = {}

function TestFloats.test_a_float_that_may_have_been_rounded_is_no_state()
  for _, compile in ipairs(COMPILE) do
    local game = nimber.game {
      compile = compile,
      moves = function(state, move)
        local sign = state[2]
        if state[1] == 1 then move(sign * (2 ^ 53 + 1)) end
        if state[1] == 2 then move { 0, sign * 2 ^ 53 } end
        if state[1] == 3 then move { at = sign * 2 ^ 53 } end
        if state[1] == 4 then move(nimber.sum(0, sign * 2 ^ 53)) end
        if state[1] == 5 then move(0, sign * 2 ^ 53) end
        if state[1] == 6 then move(sign * (2 ^ 53 - 1)) end
      end,
    }
    for _, sign in ipairs { 1, -1 } do
      raises("state", "below 2^53", game, sign * (2 ^ 53 + 1))
      for way = 1, 5 do
        local position = game { way, sign }
        raises("state", "below 2^53", position.moves, position)
      end
      support.assert_integer(game({ 6, sign }):moves()[1].to.state, sign * ((1 << 53) - 1))
    end
  end
  raises("argument", "", nimber.games.nim, 2 ^ 53 + 1)
end

TestLabels = {}

local function dawson(is_backwards, compile)
  return nimber.game {
    compile = compile,
    moves = function(n, move)
      if is_backwards and n > 2 then move(n - 3) end
      for index = 0, n - 2 do
        local left = is_backwards and n - 2 - index or index
        move(nimber.sum(left, n - 2 - left))
      end
      if not is_backwards and n > 2 then move(n - 3) end
      if n == 1 then move(nimber.over) end
    end,
  }
end

function TestLabels.test_a_move_is_labelled_by_what_it_leaves()
  for _, compile in ipairs(COMPILE) do
    local game = dawson(false, compile)
    same(support.labels(game(4):moves()), { { 0, 2 }, { 1, 1 }, { 2, 0 }, 1 })
    same(game(4):play { 1, 1 }, game(1) + game(1))
    same(game(1):play({}).state, nimber.over)
  end
  local endings = nimber.game {
    scoring = true,
    moves = function(_, move)
      move(nimber.over)
      move(nimber.over, nil, 3)
      move(nimber.again(nimber.over), nil, 3)
    end,
  }
  same(support.labels(endings(0):moves()), { {}, { points = 3 }, { again = true, points = 3 } })
end

function TestLabels.test_a_certificate_holds_whatever_the_order_of_the_moves()
  local folder <close> = support.temporary_directory()
  local path = folder.path .. "/proof"
  for heap = 5, 9 do
    same(dawson(true)(heap):certificate(path), dawson(false)(heap):verify(path))
  end
end

-- Written by release 0.1.0, which numbered such moves.
local RELEASED = [[
nimber certificate 1
1 loss
2 win 1@5 1
3 win 1@3 1
4 loss 1@3 2 1@5 3
5 win 1@4 4
6 win 1@2 1
7 loss 1@2 2 1@5 6
8 win 1@4 7
9 win 1@4 1
10 loss 1@3 9 1@4 3
11 win 2@3 10
12 win 1@2 4
13 win 0@2 10
14 win 1@2 10
15 loss 1@2 5 2@2 8 0@2 11 1@3 12 2@3 13 3@3 14 1@3#2 14
16 win 1@1 15
end
]]

function TestLabels.test_a_certificate_with_numbered_moves_still_holds()
  local folder <close> = support.temporary_directory()
  local text = RELEASED:gsub("\n%d[^\n]*", function(step)
    return (step:gsub(" ", "\t"))
  end)
  local game = dawson(false)
  same((game(5) + game(4)):verify(folder:write("proof", text)), "win")
  local forged = folder:write("forged", (text:gsub("16\twin\t1@1", "16\twin\t2@1")))
  raises("storage", "rejected", game(5).verify, game(5) + game(4), forged)
end
