-- Files as editors and spreadsheets save them, and mistakes as people type them.

require "nimber"
local support = require "support"
local text = require "nimber.input.text"

local same, contains = support.assert_same, support.assert_contains

TestText = {}

function TestText.test_a_character_may_straddle_two_pieces()
  local decode = text.decoder()
  same(decode "\xFF\xFEa\0\x3D\xD8\0" .. decode "\xDE\xE9\0" .. decode(nil), "a\u{1F600}é")
  same(text.decode "\xFE\xFF\xD8\x3D\xDE\x00", "\u{1F600}")
  same(text.decode(("\xE9"):rep(100000), "latin1"), ("é"):rep(100000))
end

function TestText.test_only_a_leading_byte_order_mark_goes()
  same(text.decode "\u{FEFF}a\u{FEFF}", "a\u{FEFF}")
  same(text.decode "\xEF\xBB", "\xEF\xBB")
  same(text.decode("\u{FEFF}é", "latin1"), "é")
end

function TestText.test_what_cannot_be_decoded_is_refused()
  support.assert_error("argument", "not valid UTF-16LE", text.decode, "\xFF\xFEa\0b")
  support.assert_error("argument", "not valid UTF-8", text.decode, "a\xFFb", "UTF-8")
  support.assert_error("argument", "no encoding klingon", text.decode, "a", "klingon")
end

function TestText.test_a_certificate_in_utf16()
  local directory <close> = support.temporary_directory()
  local position = require("nimber").games.can_i_win(4, 6)
  position:certificate(directory.path .. "/proof")
  local wide = "\xFF\xFE" .. directory:read("proof"):gsub(".", "%0\0")
  same(position:verify(directory:write("wide", wide)), "win")
end

function TestText.test_a_guess_file_with_an_upper_case_extension()
  local directory <close> = support.temporary_directory()
  local path = directory:write("XOR.LUA", "return function(a, b) return a ~ b end")
  same(support.nimber({ "guess", "nim", path, "0..3", "0..3" }).status, 0)
end

function TestText.test_messages_speak_of_what_was_typed()
  for message, words in pairs {
    ["the guess: it is unfinished\n"] = { "guess", "nim", "n ~", "0..3" },
    ["the guess: unexpected text near '='\n"] = { "guess", "nim", "n = 0", "0..3" },
    ["the guess: ')' expected after it\n"] = { "guess", "nim", "(n", "0..3" },
    ["thirty_one has no free argument for a period"] = { "period", "thirty_one" },
    ["leave one out, or make one a range"] = { "period", "wythoff", 1, 2 },
    ["an array is written {2, 7}"] = { "solve", "nim", "[2, 7]" },
  } do
    local result = support.nimber(words)
    contains(result.stderr, message)
    same(result.status, 2)
  end
end
