-- How the command reads arguments and writes JSON.

require "nimber"
local dkjson = require "dkjson"
local json = require "nimber.json"
local literal = require "nimber.cli.literal"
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

function TestJson.test_sparse_tables_and_stray_bytes()
  luaunit.assertEquals(json.encode { [2] = true, [9] = "\255" }, [[{"2":true,"9":"\u00ff"}]])
end
