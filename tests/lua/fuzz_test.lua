-- The readers written in Lua give a result or a clear error, quickly, for mutated input.
-- For a long run: NIMBER_FUZZ_SECONDS=600 make test ONLY=lua/fuzz TEST_SECONDS=4000
-- sanitizers: off

require "nimber"
local fuzz = require "support.fuzz"
local core = require "nimber.core"
local support = require "support"

local Program = require "nimber.compile.program"
local emit = require "nimber.compile.emit"
local errors = require "nimber.errors"
local graphs = require "nimber.graph"
local literal = require "nimber.command.literal"
local ranges = require "nimber.workbench.tables.ranges"
local read_bytecode = require "nimber.compile.bytecode"
local reading = require "support.reading"
local status = require "nimber.command.status"

local same = support.assert_same

local function words(text)
  local list = {}
  for word in text:gmatch "[^ \n]+" do
    table.insert(list, word)
  end
  return list
end

-- The result, or nil if `read` refused with this code or as a wrong use of the command.
local function attempt(code, read, ...)
  local ok, result = pcall(read, ...)
  if ok then return result end
  if errors.has_code(result, code) then return nil end
  local failure = status.of(result)
  if failure.status ~= status.USAGE then error(failure.message, 0) end
end

TestFuzz = {}

function TestFuzz.test_graph_files()
  reading.skip_without_lpeg()
  local read = require "nimber.graph_file"
  -- stylua: ignore
  local READINGS = {
    {}, {}, {}, { heading = true }, { heading = false }, { verbatim = true }, { columns = "2,3" },
    { format = "contest" }, { format = "matrix" }, { format = "adjacency" }, { format = "graph6" },
    { comments = "all" }, { missing = { "", "1" } }, { separator = "space", merge = true },
  }
  fuzz {
    name = "graph files",
    rounds = 2500,
    samples = {
      "1 2\n1 3\n3 4\n",
      '\u{FEFF}A star\r\n"Source";"Target"\r\n"1";"2"\r\n1.0;04\r\n',
      "# comment\n1 -- 2;\n1-3\n(1, 4)  # the last\n7\n",
      "from,to\nNew York,\"Paris, TX\"\nOslo,'New York'\n",
      "c DIMACS\np edge 4 3\ne 1 2\ne 1 3\nE 1 4\n",
      ">>graph6<<IheA@GUAo\n",
      "hall-den\nden-loft\n#yard,loft\n",
      "a: b, c\nb: [a]\nc:\n",
      ",a,b\na,0,1\nb,1,0\n",
      '"from" "to"\n"1" "a" NA\n',
      "4\n0100\n1010\n0101\n0010\n",
      "#x\n# GMT Mon Jan\n1 2 3\n2 3\n3\n",
      "a b {'weight': 4}\nb c {}\n",
      'graph G { node [a=b]; x:n -- { y "z" } -- 1; /* c */ k = v }',
      "\xFF\xFE" .. ("1 2\n1 3\n"):gsub(".", "%0\0"),
    },
    pieces = words [[, ; | " ' # // { } {} ( ) [ ] -> -- . e p c from to ~ ? 1025 1e3 0x1
      a : - – 0]],
    try = function(text)
      local graph = attempt("argument", read, text, "file", nil, READINGS[#text % #READINGS + 1])
      return graph and graphs.check(graph)
    end,
  }
end

local function write_graph6(graph)
  local groups = {}
  for index = 1, (graph.vertices * (graph.vertices - 1) // 2 + 5) // 6 do
    groups[index] = 63
  end
  for _, edge in ipairs(graph.edges) do
    local bit = (edge[2] - 1) * (edge[2] - 2) // 2 + edge[1] - 1
    groups[bit // 6 + 1] = groups[bit // 6 + 1] + (32 >> bit % 6)
  end
  return string.char(table.unpack(groups))
end

function TestFuzz.test_graph6()
  fuzz {
    name = "graph6",
    rounds = 10000,
    samples = { "?", "@", "Cs", "IheA@GUAo", ">>graph6<<DQc\r\n", "~??~" .. ("?"):rep(326) },
    pieces = words "~ ~~ ? @ A _ { } : ; & >>graph6<< >>sparse6<<",
    try = function(text)
      local graph = attempt("argument", graphs.check, text)
      local matrix = graph and write_graph6(graph)
      assert(not graph or text:find(matrix, 1, true), "the edges are not those of the text")
      return graph
    end,
  }
end

function TestFuzz.test_ranges()
  local function read(text)
    local list = { ranges.of(text), ranges.of "1..3" }
    return { list = list, count = ranges.count(list) }
  end
  fuzz {
    name = "ranges",
    rounds = 10000,
    samples = { "1..20", " -5 .. +5 ", "0..9007199254740", "-9223372036854775808..0", "7" },
    pieces = words ".. . + - e x 9 9223372036854775807 9223372036854775808",
    try = function(text)
      local found = attempt("argument", read, text)
      local range = found and found.list[1]
      if not (range and range.first) then return false end
      same(ranges.parse(ranges.text(range)), range)
      same(ranges.arguments(found.list, 1), { range.first, 1 })
      same(ranges.arguments(found.list, found.count), { range.last, 3 })
      return true
    end,
  }
end

function TestFuzz.test_table_literals_read_as_lua_reads_them()
  fuzz {
    name = "table literals",
    rounds = 10000,
    samples = {
      "{ 1, -2; 3, }",
      "{{1,2},{3,{4}}}",
      "{ a = true, [5] = 'x\\n', [\"k\"] = { b = false } }",
      '{ 0x10, 2.5, "\\u{41}\\65" }',
      "-17",
    },
    pieces = words [[{ } , ; = [ ] " ' \ \z . e x true nil end _ 1e999 9223372036854775808]],
    try = function(text)
      local value = attempt("argument", literal.read, text)
      if type(value) ~= "table" then return false end
      -- Lua refuses a reserved word as a key, and reads the least integer as a float. Tables as
      -- keys cannot be compared by value.
      local is_comparable = not text:find "%[%s*{" and not text:find "9223372036854775808"
      local chunk = is_comparable and load("return " .. text, "=literal", "t", {})
      if chunk then same(value, chunk()) end
      return true
    end,
  }
end

function TestFuzz.test_case_lists()
  reading.skip_without_lpeg()
  local read = require "nimber.command.sweep.list"
  local subject = require "nimber.command.sweep.subject"
  local subjects = {}
  for index, name in ipairs { "can_i_win", "nim", "node_kayles", "octal", "subtraction" } do
    subjects[index] = subject.open { game = name, value = "outcome" }
  end
  table.insert(subjects, subject.open { game = "octal", value = "period" })
  local function count_cases(text)
    local count, pieces = 0, { text }
    local function add(arguments)
      count = count + #core.encode(arguments)
    end
    read(function()
      return table.remove(pieces)
    end, subjects[#text % #subjects + 1], {}, add, function() end)
    return count
  end
  fuzz {
    name = "case lists",
    rounds = 1500,
    samples = {
      "10 11\n10 0\n4 6\n",
      '\u{FEFF}Cases\r\nmax;total;outcome\r\n"10";2E+1;win\r\n\r\n4;6.0;loss\r\n',
      '# sets\n{1,2,3}, 10\n("{2, 5}", \'7)\n',
      "code,n\n0.77,12\n0,137;9\n",
      "Cs\nIheA@GUAo\n",
      "\xFF\xFE" .. ("1\t2\n3\t4\n"):gsub(".", "%0\0"),
      ("3,4\n"):rep(32),
    },
    pieces = words [[, ; | " "" ' # -- { } ( ) [ ] \ . E+ n code grundy sep=; ５ − ~]],
    try = function(text)
      return attempt("argument", count_cases, text)
    end,
  }
end

function TestFuzz.test_long_runs_do_not_make_a_pattern_backtrack()
  reading.skip_without_lpeg()
  local read_graph, read_list = require "nimber.graph_file", require "nimber.command.sweep.list"
  local nim = require("nimber.command.sweep.subject").open { game = "nim", value = "outcome" }
  -- Any of these would take minutes if its cost were quadratic, and so time the file out.
  for _, unit in ipairs { " ", "\t", "0", "()", "{}", "'a", " {'", "#", "-", ":", "|" } do
    local text = "1," .. unit:rep(100000) .. "x"
    for _, graph in ipairs { text, text .. "}", "a:" .. text, "graph {" .. text:sub(3) } do
      attempt("argument", read_graph, graph, "file")
    end
    local pieces = { text .. "," .. unit:rep(100000) .. ",1" }
    attempt("argument", read_list, function()
      return table.remove(pieces)
    end, nim, {}, tostring, tostring)
  end
end

local RULES = {
  "function(n, move) for take = 1, math.min(n, 3) do move(n - take, take) end end",
  [[function(heaps, move)
    for index, heap in ipairs(heaps) do
      local copy = table.move(heaps, 1, #heaps, 1, {})
      while heap > 0 and not (heap == 2.5) do
        heap = heap // 2 ; copy[index] = heap ; move(copy, "heap " .. index)
      end
    end
  end]],
  [[function(state, move)
    local function sum(n) if n <= 0 then return 0 end return n + sum(n - 1) end
    local bits = { x = state.x & 0x7fffffffff, true, nil, -1e300 }
    repeat bits.x = bits.x >> 1 ; if sum(3) ~= 6 then goto done end until bits.x < 9
    ::done:: move(bits, ("a string of more than forty characters is stored apart"):sub(2))
  end]],
}

-- The reader is only ever handed what string.dump wrote, so it is the source that is mutated.
local function check_prototype(rule)
  local prototype, info = read_bytecode(rule), debug.getinfo(rule, "SuL")
  same(
    { prototype.first_line, prototype.parameters, prototype.is_vararg, #prototype.upvalues },
    { info.linedefined, info.nparams, info.isvararg, info.nups }
  )
  local lines = {}
  for pc = info.isvararg and 2 or 1, #prototype.code do
    lines[prototype.lines[pc]] = true
  end
  same(lines, info.activelines)
  same(read_bytecode(load(string.dump(rule, true))).code, prototype.code)
end

local function translate(rule)
  local program = Program.new({}, {})
  program:add_rule("moves", rule)
  return emit(program)
end

function TestFuzz.test_bytecode()
  support.skip_without_compiler()
  local pieces = words [[+1 -n *2.0 //0 ^2 ..'x' <<70 ==nil ,... ,{} .y [1] () # not ~ ;break; _]]
  table.insert(pieces, ("\n"):rep(200))
  for _, piece in ipairs { "or 1", "and n", "local a <const> = 7", "do return end", "move(1)" } do
    table.insert(pieces, " " .. piece .. " ")
  end
  fuzz {
    name = "bytecode",
    rounds = 1500,
    samples = RULES,
    pieces = pieces,
    try = function(text)
      local environment = { math = math, table = table, ipairs = ipairs }
      local chunk = load("return " .. text, "=rule", "t", environment)
      if not chunk then return false end
      check_prototype(chunk)
      local ok, rule = pcall(chunk)
      if not ok or type(rule) ~= "function" then return false end
      check_prototype(rule)
      return attempt("unsupported", translate, rule)
    end,
  }
end
