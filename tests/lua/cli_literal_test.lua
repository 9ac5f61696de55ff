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
    { 1 << 53, -(1 << 53) },
    { "\127\u{9B}\u{A0}" },
  } do
    support.assert_same(dkjson.decode(json.encode(value)), value)
  end
end

function TestJson.test_integers_past_2_to_the_53_as_strings()
  local edge = 1 << 53
  support.assert_same(
    json.encode({ edge, edge + 1, -edge, { n = -edge - 1 }, math.mininteger }),
    '[9007199254740992,"9007199254740993",-9007199254740992,{"n":"-9007199254740993"},'
      .. '"-9223372036854775808"]'
  )
  local rows = require("nimber").table("nim", { edge + 1, edge + 1 }, { value = "grundy" })
  support.assert_contains(rows:format "json", '"grundy":"9007199254740993"}')
end

function TestJson.test_every_command_prints_large_integers_as_strings()
  local directory <close> = support.temporary_directory()
  local large = "9007199254740993"
  local function printed(...)
    local result = support.nimber({ ... }, { directory = directory.path })
    support.assert_same(result.status, 0, result.stderr)
    return dkjson.decode(result.stdout)
  end
  local solved = printed("solve", "nim", large, "--grundy", "--json", "--book", "kept.book")
  support.assert_same({ solved.arguments, solved.grundy }, { { large }, large })
  local row = { arguments = { large, 1 }, outcome = "win" }
  support.assert_same(printed("table", "nim", large, "1..1", "--json"), { row })
  support.assert_same(
    printed("sweep", "nim", large, "1..1", "--json", "--book", "kept.book"),
    { row }
  )
  local keys = {}
  for _, fact in ipairs(printed("book", "export", "kept.book", "--json")) do
    keys[type(fact.key) == "table" and fact.key[1] or fact.key] = true
  end
  luaunit.assertTrue(keys[large])
  support.assert_same(support.nimber({ "solve", "nim", 1, "--json-strings" }).status, 2)
end

function TestJson.test_keys_that_would_read_the_same_are_written_as_in_lua()
  support.assert_same(
    dkjson.decode(json.encode { { "a", ["1"] = "b", n = 2 }, { ["\xE9"] = 1, ["é"] = 2 } }),
    {
      { ["[1]"] = "a", ['["1"]'] = "b", ['["n"]'] = 2 },
      { ['["\\233"]'] = 1, ['["é"]'] = 2 },
    }
  )
  local keys = { 1, "1", "[1]", '["1"]', "\xE9", "é", "\\233", "\x9B", "\u{9B}", "\\194\\155" }
  for subset = 1, (1 << #keys) - 1 do
    local value, expected, found = { other = 0 }, 1, 0
    for index, key in ipairs(keys) do
      if subset >> index - 1 & 1 == 1 then
        value[key], expected = index, expected + 1
      end
    end
    for _ in pairs(dkjson.decode(json.encode(value))) do
      found = found + 1
    end
    support.assert_same(found, expected)
  end
end

function TestJson.test_sparse_tables_and_stray_bytes()
  luaunit.assertEquals(json.encode { [2] = true, [9] = "\255" }, [[{"2":true,"9":"\u00ff"}]])
end
