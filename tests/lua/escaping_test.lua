-- Control characters in a rule's text reach the terminal escaped, by whatever way they come.
local books = require "support.books"
local core = require "nimber.core"
local luaunit = require "luaunit"
local support = require "support"

local same, contains = support.assert_same, support.assert_contains

TestPrintable = {}

function TestPrintable.test_it_agrees_with_luas_own_utf8()
  local function expected(text)
    local pieces, at = {}, 1
    while at <= #text do
      local is_valid, code = pcall(utf8.codepoint, text, at)
      local is_kept = is_valid
        and (code == 9 or code == 10 or code >= 32 and code < 127 or code >= 0xA0)
      table.insert(pieces, is_kept and utf8.char(code) or ("\\%03d"):format(text:byte(at)))
      at = at + (is_kept and #utf8.char(code) or 1)
    end
    return table.concat(pieces)
  end
  local edges =
    "\0\9\10\13\27a\x7F\x80\x8F\x90\x9B\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5\xFF"
  math.randomseed(1)
  for _ = 1, 20000 do
    local text = ("?"):rep(math.random(0, 6)):gsub(".", function()
      return string.char(edges:byte(math.random(#edges)))
    end)
    same(core.printable(text), expected(text))
  end
  same(core.printable "é♞\u{1F3B2}\t\n", "é♞\u{1F3B2}\t\n")
end

local directory = support.temporary_directory()

-- ESC, BEL, CR, DEL, and CSI both as a character and as a byte.
local RULES = [[
  local nimber, bad = require "nimber", "<\27[2J\7\r\127\u{9B}\x9B>"
  if not io then print(bad) end
  return nimber.game {
    name = "name" .. bad, id = "id" .. bad, version = 1, compile = false,
    show = function(n) return n .. bad end,
    moves = function(n, move)
      if n == 9 then error(bad) end
      if n == 8 then move(n, bad) end
      if n > 0 then move(n - 1, bad) end
    end,
  }
]]
directory:write("rules.lua", RULES)
directory:write("top.lua", [[error "<\27[2J\u{9B}>"]])

local function assert_escaped(text, where)
  luaunit.assertNotNil(utf8.len(text), where)
  luaunit.assertNil(text:find "[\0-\8\11-\31\127]" or text:find "\u{9B}", where .. "\n" .. text)
  luaunit.assertTrue(
    text:find "<.*%[2J" ~= nil or text:find "&lt;.*%[2J" ~= nil,
    where .. "\n" .. text
  )
end

local function check(line, input)
  local words = {}
  for word in line:gmatch "%S+" do
    table.insert(words, word)
  end
  local result = support.nimber(words, { directory = directory.path, input = input })
  assert_escaped(result.stdout .. result.stderr, line)
end

TestCommands = { setUp = support.skip_if_sanitized }

function TestCommands.test_answers_and_errors()
  for _, line in ipairs {
    "solve rules.lua 1",
    "solve rules.lua 1 --json",
    "solve rules.lua 9",
    "solve rules.lua 2 --sandbox",
    "solve top.lua",
    "run top.lua",
    "table rules.lua 9..9",
    "check rules.lua 8",
    "draw rules.lua 2 --dot",
    "draw rules.lua 0..3 --title <\27[2J",
  } do
    check(line)
  end
  check("verify - rules.lua 2", "nimber certificate 1\n1\tloss\nend\n")
end

function TestCommands.test_play_and_the_repl()
  check("play rules.lua 3 --second", "moves\nhint\nexplain\nwrong\nquit\n")
  for _, entry in ipairs {
    "g",
    "g(2)",
    "g.name",
    "g(2):moves()",
    "g(1):explain()",
    "{ g(1) }",
    "g(9):wins()",
  } do
    check("repl", 'g = dofile "rules.lua"\n' .. entry)
  end
end

function TestCommands.test_books_and_sweeps()
  books.needs "sqlite"
  check "sweep rules.lua 9..9 --book kept.book"
  check "solve rules.lua 1 --book kept.book"
  for _, line in ipairs { "list", "list --json", "list --csv", "export", "export --json" } do
    check(("book %s kept.book %s"):format(line:match "(%a+)(.*)"))
  end
end

function TestCommands.test_an_error_that_ends_the_interpreter()
  local script = ("package.cpath = %q dofile('rules.lua')(9):wins()"):format(
    support.root .. "/build/?.so"
  )
  assert_escaped(
    support.run({ support.lua, "-e", script }, { directory = directory.path }).stderr,
    "lua"
  )
end

function TestCommands.test_data_is_escaped_on_a_terminal_and_exact_in_a_file()
  directory:write(
    "text.lua",
    [[return function(text, n) return require("nimber").games.nim(n) end]]
  )
  for exact, words in pairs {
    ["\u{9B}"] = { support.command, "prove", "rules.lua", 1 },
    ["<\u{9B}[2J"] = { support.command, "table", "text.lua", "<\u{9B}[2J", "1..2", "--csv" },
  } do
    local session <close> =
      support.terminal(words, { directory = directory.path, environment = { TERM = "dumb" } })
    assert_escaped(session:wait().screen, words[2])
    contains(support.run(words, { directory = directory.path }).stdout, exact)
  end
end
