-- Graph files and common graphs as arguments of the command.
-- sanitizers: off

local nimber = require "nimber"
local reading = require "support.reading"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

local directory

local function run(status, words, input)
  local result = support.nimber(words, { directory = directory.path, input = input })
  same(result.status, status, result.stderr)
  return result.stdout, result.stderr
end

local function sweep(status, words, input)
  require("support.books").needs "sqlite"
  return run(
    status,
    { "sweep", "--book", "book", "--workers", 2, "--grundy", table.unpack(words) },
    input
  )
end

TestGraphCommand = {}

function TestGraphCommand.setUp()
  reading.skip_without_lpeg()
  directory = support.temporary_directory()
end

function TestGraphCommand.test_common_graphs()
  local graphs = require "nimber.graphs"
  for text, graph in pairs {
    ["petersen(7, 2)"] = graphs.petersen(7, 2),
    [" product( path(3),product(cycle(3), complete(2)) )"] = graphs.product(
      graphs.path(3),
      graphs.product(graphs.cycle(3), graphs.complete(2))
    ),
  } do
    local grundy = nimber.games.node_kayles(graph):grundy()
    contains(run(0, { "solve", "node_kayles", text, "--grundy", "--json" }), '"grundy":' .. grundy)
  end
  same(run(0, { "table", "tokens", "path(3)", "1..3", "--grundy", "--bfile" }), "1 0\n2 1\n3 0\n")
  for text, message in pairs {
    ["wheel(5)"] = "there is no graph called wheel",
    ["path(1, 2)"] = "path takes 1 argument",
    ["grid(3, x)"] = "is no integer",
    ["grid(3,,4)"] = "is no integer",
    ["path(2000)"] = "limit of 1024",
  } do
    contains(select(2, run(2, { "solve", "node_kayles", text })), message)
  end
end

function TestGraphCommand.test_the_command_says_what_it_read()
  local function notes(text)
    return select(2, run(0, { "solve", "node_kayles", "-" }, text))
  end
  same(notes "a,b\nb,a\nb,c\nc,d\n", "nimber: standard input: read 4 vertices and 3 edges\n")
  contains(notes "from,to\na,b\nc,\n", "line 3 has an empty cell")
  contains(notes "Roads\n1 2\n", "start after line 1")
end

function TestGraphCommand.test_advice_can_be_pasted_into_a_shell()
  directory:write("g.csv", "from,to\na,b\nc,#N/A\nd,-\n")
  local line = support.quote(support.command) .. " solve node_kayles g.csv"
  for _ = 1, 2 do
    line = line
      .. support.run(line, { directory = directory.path }).stderr:match " ( %-%-missing.-) if "
  end
  contains(support.run(line, { directory = directory.path }).stderr, "read 4 vertices and 1 edge")
end

function TestGraphCommand.test_every_command_takes_the_flags()
  directory:write("g.txt", "7 1 2\n8 2 3\n")
  for _, words in ipairs {
    { "solve", "arc_kayles", "g.txt" },
    { "table", "tokens", "g.txt", "1..3" },
    { "draw", "hackenbush", "g.txt", "--dot" },
    { "prove", "node_kayles", "g.txt", "-o", "proof" },
    { "verify", "proof", "node_kayles", "g.txt" },
    { "check", "tokens", "g.txt", 1 },
    { "quotient", "node_kayles", "g.txt" },
    { "period", "tokens", "g.txt", "1..3" },
    { "guess", "tokens", "true", "g.txt", "1..3" },
    { "discover", "tokens", "g.txt", "1..3" },
    { "play", "node_kayles", "g.txt" },
  } do
    table.move({ "--columns", "2,3" }, 1, 2, #words + 1, words)
    local result = support.nimber(words, { directory = directory.path })
    contains(result.stderr, "read 3 vertices and 2 edges")
  end
  contains(select(2, run(2, { "solve", "nim", 3, "--skip", 1 })), "--skip is for a graph file")
end

function TestGraphCommand.test_a_sweep_follows_the_graph_and_not_its_name()
  directory:write("g.csv", "from,to\n1,2\n2,3\n1,3\n")
  same(sweep(0, { "tokens", "g.csv", "1..3", "--bfile" }), "1 2\n2 1\n3 0\n")
  same(
    sweep(0, { "tokens", "g.csv", "1..3", "--bfile", "--columns", "to,from" }),
    "1 0\n2 1\n3 2\n"
  )
  contains(select(2, sweep(0, { "tokens", "-", "1..3" }, "1 2\n2 3\n1 3\n")), "3 from the book")
  directory:write("g.csv", "from,to\n1,2\n2,3\n")
  same(sweep(0, { "tokens", "g.csv", "1..3", "--bfile" }), "1 0\n2 1\n3 0\n")
end

function TestGraphCommand.test_a_sweep_tells_a_graph_from_a_list_of_graphs()
  directory:write("path.csv", "Al,Bo\nBo,Cy\n")
  directory:write("pair.dot", "graph { a -- b }")
  directory:write("list.txt", "graph,note\npath.csv,x\npair.dot,\ncycle(4),y\nC~,\n")
  directory:write("graphs.g6", "Bo\n")
  contains(sweep(0, { "node_kayles", "path.csv", "--csv" }), "path.csv,2\n")
  contains(sweep(0, { "node_kayles", "pair.dot", "--csv" }), "pair.dot,1\n")
  same(sweep(0, { "node_kayles", "graphs.g6" }), '"Bo" 2\n')
  local printed = 'graph,grundy\npath.csv,2\npair.dot,1\n"cycle(4)",0\nC~,1\n'
  same(sweep(0, { "node_kayles", "list.txt", "--csv" }), printed)
  same(sweep(0, { "node_kayles", "--csv" }, printed), printed)
  contains(select(2, sweep(2, { "node_kayles" }, "C~\nabsent.txt\n")), "cannot open absent.txt")
end

function TestGraphCommand.test_only_files_need_lpeg()
  directory:write(
    "main.lua",
    [[
    package.preload.lpeg = function() error "absent" end
    local nimber = require "nimber"
    print(nimber.games.node_kayles(require("nimber.graphs").product("Bg", "A_")):grundy())
    print(#nimber.table(nimber.games.tokens, "Bg", "1..1"):format "csv" > 0)
    print(select(2, pcall(function() return require "nimber.graph_file"("1 2", "g") end)))]]
  )
  same(
    run(0, { "run", "main.lua" }),
    "1\ntrue\nreading a file needs the Lua library LPeg: `make setup` installs it\n"
  )
end
