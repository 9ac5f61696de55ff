-- How the command reads arguments and writes JSON.

require "nimber"
local dkjson = require "dkjson"
local json = require "nimber.json"
local literal = require "nimber.command.literal"
local luaunit = require "luaunit"
local support = require "support"

TestLiterals = {}

function TestLiterals.test_integers()
  for word, value in pairs { ["7"] = 7, ["-7"] = -7, ["+7"] = 7, ["007"] = 7 } do
    support.assert_integer(literal.read(word), value)
  end
  support.assert_integer(literal.read "9223372036854775807", math.maxinteger)
end

function TestLiterals.test_other_words_are_strings()
  local graph6 = "{" .. ("?"):rep(295)
  for _, word in ipairs { "", "abc", "1.5", "0.77", "true", "1+1", "1,2", graph6 } do
    support.assert_same(literal.read(word), word)
  end
end

function TestLiterals.test_tables_read_as_lua_reads_them()
  for _, word in ipairs {
    "{}",
    " { 1, -2; 3, } ",
    "{{1,2},{3,{4}}}",
    "{ n = 3, turn = 'a', [7] = true, ['x y'] = false, 5 }",
    [[{ "a\"b", 'c\\', "\65\x42\u{43}\n", "}", "" }]],
    "{ 0x10, 2.0, 1e3 }",
    "{\r\n1,\r\n2\r\n}",
  } do
    support.assert_same(literal.read(word), load("return " .. word)(), word)
  end
end

function TestLiterals.test_code_and_mistakes_are_refused()
  for word, complaint in pairs {
    ["{ os.exit(7) }"] = "at 'os.exit(7) }'",
    ["{ ('x'):rep(9) }"] = "expected a number",
    ["{ 'a' .. 'b' }"] = "expected ',' or '}'",
    ["{ 1 + 1 }"] = "at '+ 1 }'",
    ["{ 1 2 }"] = "expected ',' or '}'",
    ["{ 1, 2"] = "at the end",
    ["{ 1,, 2 }"] = "at ', 2 }'",
    ["{ 'open }"] = "well-formed string",
    ["{ nil }"] = "at 'nil }'",
    ["{ a = 1, a = 2 }"] = "not yet taken",
    ["{ [1] 2 }"] = "'] ='",
    ["{} {}"] = "nothing more",
    ["{ 9223372036854775808 }"] = "64-bit",
    ["9223372036854775808"] = "64-bit",
    [("{"):rep(5000)] = "levels of nesting",
    ["{" .. ("[{"):rep(5000)] = "levels of nesting",
  } do
    local ok, problem = pcall(literal.read, word)
    luaunit.assertFalse(ok, word)
    luaunit.assertEquals(problem.status, 2, word)
    support.assert_contains(problem.message, complaint)
  end
end

TestJson = {}

function TestJson.test_values_survive_an_independent_reader()
  for _, value in ipairs {
    { 1, { 2, -3 }, true, false },
    { n = 3 },
    { text = 'a"b\\c\n\t\0\27 é</script>' },
    { math.maxinteger, math.mininteger },
  } do
    support.assert_same(dkjson.decode(json.encode(value)), value)
  end
end

function TestJson.test_integers_past_2_to_the_53_as_strings()
  local edge = 1 << 53
  support.assert_same(
    json.encode({ edge, edge + 1, -edge, { n = -edge - 1 }, math.mininteger }, true),
    '[9007199254740992,"9007199254740993",-9007199254740992,{"n":"-9007199254740993"},'
      .. '"-9223372036854775808"]'
  )
  local rows = require("nimber").table("nim", { edge + 1, edge + 1 }, { value = "grundy" })
  support.assert_contains(rows:format "json", '"grundy":9007199254740993}')
  support.assert_contains(rows:format "json-strings", '"grundy":"9007199254740993"}')
end

function TestJson.test_every_command_that_prints_json_offers_strings()
  local directory <close> = support.temporary_directory()
  local large = "9007199254740993"
  local function printed(...)
    local result = support.nimber({ ... }, { directory = directory.path })
    support.assert_same(result.status, 0, result.stderr)
    return dkjson.decode(result.stdout)
  end
  support.assert_same(printed("solve", "nim", large, "--grundy", "--json-strings").grundy, large)
  support.assert_same(printed("solve", "nim", large, "--json").arguments, { (1 << 53) + 1 })
  support.assert_same(
    printed("table", "nim", large, "1..1", "--json", "--json-strings"),
    { { arguments = { large, 1 }, outcome = "win" } }
  )
  support.assert_same(
    support.nimber({ "table", "nim", "1..2", "--csv", "--json-strings" }).status,
    2
  )
  for _, command in ipairs(require("nimber.modules").names "nimber.command.subcommands") do
    local help = support.nimber({ command, "--help" }).stdout
    support.assert_same(
      help:find "%-%-json%-strings" ~= nil,
      help:find "%-%-json[]%s]" ~= nil,
      command
    )
  end
end

function TestJson.test_sparse_tables_and_stray_bytes()
  luaunit.assertEquals(json.encode { [2] = true, [9] = "\255" }, [[{"2":true,"9":"\u00ff"}]])
end
