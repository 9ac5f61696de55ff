-- What `table` and `sweep` print as CSV reads back as the same cases.
-- sanitizers: off

require "nimber"
local formats = require "nimber.workbench.tables.formats"
local read_list = require "nimber.command.sweep.list"
local source = require "nimber.source"
local support = require "support"

local same = support.assert_same

local function origin(word, score)
  return word, score
end

local function read(text, game)
  local directory <close> = support.temporary_directory()
  local cases = {}
  local about = { name = "rules.lua", origin = game or origin, query = "outcome" }
  read_list(directory:write("cases", text), about, function(arguments)
    table.insert(cases, arguments)
  end)
  return cases
end

local function written(cases, width)
  local pieces = {}
  local names = source.parameters(origin, width)
  local writer = formats.open({ names = names, value = "score", origin = origin }, function(text)
    table.insert(pieces, text)
  end, { format = "csv" })
  for index, case in ipairs(cases) do
    writer.row(case, index % 2 == 0 and index or nil)
  end
  writer.finish()
  return table.concat(pieces)
end

-- stylua: ignore
local PIECES = {
  "+", "-", "--", "=", "@", "'", '"', "\\", ",", ";", "|", " ", "\t", "\n", "\r", "\0", "\x1A", "#",
  "{", "}", "[", "]", "(", ")", "//", "```", "sep=", ">>graph6<<", "#N/A", "0", "1", "000", ".",
  "E", "a", "C", "D~", "?", "word", "score", "Total",
  "\u{A0}", "\u{FF11}", "\u{2212}", "\u{FEFF}", "é",
}

local function random_string()
  local pieces = {}
  for index = 1, math.random(0, 4) do
    local is_byte = math.random(8) == 1
    pieces[index] = is_byte and string.char(math.random(0, 255)) or PIECES[math.random(#PIECES)]
  end
  return table.concat(pieces)
end

local function random_argument()
  local kind = math.random(10)
  if kind == 1 then return math.random(-20, 20) end
  if kind == 2 then return math.random(0) end
  if kind == 3 then return { random_string(), [random_string()] = { -1, true } } end
  return random_string()
end

TestCaseLists = {}

function TestCaseLists.test_any_cases_go_round()
  math.randomseed(1)
  for round = 1, 1500 do
    local cases, width = {}, round % 3 == 0 and 1 or 2
    for index = 1, round % 2 == 0 and 1 or 40 do
      cases[index] = { random_argument(), width == 2 and random_argument() or nil }
    end
    local text = written(cases, width):gsub("^word,score\n", "word,grundy\n")
    same(read(text), cases, text)
    assert(not text:find '[\n]"?%s*[=+@]', "a spreadsheet would run a cell of " .. text)
  end
end

function TestCaseLists.test_a_case_may_begin_like_a_comment()
  same(read "--+\n++-\n-- a remark\n--\n//a\n", { { "--+" }, { "++-" }, { "--" }, { "//a" } })
  same(read "--+ 3\n+-- 4\n", { { "--+", 3 }, { "+--", 4 } })
  same(read '--pools "\n-----\n1 2\n//3 4\n"#5",6\n7 8\n', { { 1, 2 }, { 7, 8 } })
  same(read '"#.#"\n..#\n#remark\n', { { "#.#" }, { "..#" } })
end

function TestCaseLists.test_graph6_with_any_characters()
  local graphs =
    { "D~{", "EC|w", "D?{", "E{}w", "@", "```" .. ("?"):rep(86), "{" .. ("|"):rep(295) }
  table.insert(graphs, "[" .. ("?"):rep(62) .. "]")
  local cases = {}
  for index, graph in ipairs(graphs) do
    cases[index] = { graph, 1 }
  end
  same(read(written(cases, 2)), cases)
  for _, separator in ipairs { ",", " ", "\t" } do
    same(read(table.concat(graphs, separator .. "1\n") .. separator .. "1\n"), cases)
  end
end

function TestCaseLists.test_a_sweep_reads_its_own_output()
  require("support.books").needs "sqlite"
  local directory <close> = support.temporary_directory()
  directory:write(
    "length.lua",
    [[local take = require("nimber").game { id = "take", version = 1,
        moves = function(n, move) if n > 0 then move(n - 1) end end }
      return function(row, extra) return take(#tostring(row) + (extra or 0)) end]]
  )
  local function sweep(game, input)
    local words = { "sweep", game, "--csv", "--book", "book", "--workers", 1 }
    local result = support.nimber(words, { directory = directory.path, input = input })
    same(result.status, 0, result.stderr)
    return result.stdout
  end
  local printed = "row,extra,outcome\n'++-,,win\n'--+,1,loss\n'12',,loss\n\"a b\",,win\n"
  same(sweep("length.lua", "++-\n--+,1\n'12'\n\"a b\"\n"), printed)
  same(sweep("length.lua", printed), printed)
  for game, input in pairs { node_kayles = "D~{\nEC|w\n@\n", octal = "0.77 5\n4.3 2\n" } do
    printed = sweep(game, input)
    same(sweep(game, printed), printed)
  end
end
