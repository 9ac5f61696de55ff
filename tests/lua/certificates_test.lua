-- Certificates: true ones verify, and no change makes one prove something false.

local fuzz = require "support.fuzz"
local luaunit = require "luaunit"
local nimber = require "nimber"
local support = require "support"

local same, raises = support.assert_same, support.assert_error
local games = nimber.games

local sticks = nimber.game(function(heap, move)
  for take = 1, math.min(2, heap) do
    move(heap - take, take)
  end
end)

local STICKS_3 = [[
nimber certificate 1
1	loss
2	win	2	1
3	win	1	1
4	loss	1	2	2	3
end
]]

TestCertificates = {}

function TestCertificates:setUp()
  self.directory = support.temporary_directory()
  self.path = self.directory.path .. "/proof"
end

function TestCertificates:verify(position, text, limits)
  return position:verify(self.directory:write("given", text), limits)
end

function TestCertificates:rejects(fragment, position, text)
  raises("storage", fragment, self.verify, self, position, text)
end

function TestCertificates:test_the_format_is_that_of_version_1()
  same(sticks(3):certificate(self.path), "loss")
  same(self.directory:read "proof", STICKS_3)
  same(self:verify(sticks(3), STICKS_3), "loss")
end

function TestCertificates:test_every_kind_of_game()
  local clashing = nimber.game(function(n, move)
    for left = n - 1, math.max(n - 3, 0), -1 do
      move(left, { 'a\t"b"\n' })
    end
  end)
  local loopy = nimber.game {
    loopy = true,
    result = function(n)
      return n == 0 and "win" or nil
    end,
    moves = function(n, move)
      move(n - 1)
      if n == 4 then move(5) end
    end,
  }
  for _, position in ipairs {
    games.nim(3, 4, 5),
    games.nim(1, 2, 3):misere(),
    games.nim(0):misere(),
    games.notakto(1),
    games.chomp(3, 4) + sticks(2),
    games.thirty_one(),
    games.can_i_win(5, 0),
    clashing(11),
    loopy(5),
    sticks(3000),
  } do
    same(position:certificate(self.path), position:outcome())
    same(position:verify(self.path), position:outcome())
  end
end

function TestCertificates:test_the_checker_searches_nothing()
  sticks:clear()
  self:verify(sticks(3), STICKS_3)
  same(sticks:stats().positions, 0)
end

function TestCertificates:test_forgeries_are_rejected()
  local function changed(old, new)
    return (STICKS_3:gsub(old, new, 1))
  end
  self:rejects("no answer to the move 1", sticks(3), changed("2\twin\t2", "2\twin\t1"))
  self:rejects("not legal", sticks(3), changed("2\twin\t2", "2\twin\t7"))
  self:rejects("no answer to the move 2", sticks(3), changed("\t2\t3\n", "\n"))
  self:rejects("earlier steps", sticks(3), changed("win\t2\t1", "win\t2\t4"))
  self:rejects("must claim a loss", sticks(3), changed("1\tloss", "1\twin"))
  self:rejects("one winning move", sticks(3), changed("win\t2\t1", "win"))
  self:rejects("cut short", sticks(3), changed("end\n", ""))
  self:rejects("first line", sticks(3), changed("certificate 1", "certificate 2"))
  self:rejects("first line", sticks(3), "")
  self:rejects("no answer", sticks(4), STICKS_3)
  self:rejects("ends in a win", sticks(3):misere(), STICKS_3)
end

function TestCertificates:test_no_mutation_proves_the_wrong_outcome_or_breaks_the_checker()
  local won, lost = games.can_i_win(5, 9), games.can_i_win(5, 12)
  local samples = {}
  for index, proved in ipairs { won, lost } do
    proved:certificate(self.path)
    samples[index] = self.directory:read "proof"
  end
  fuzz {
    name = "certificates",
    rounds = 1500,
    samples = samples,
    pieces = { "\t", "\n", "2", "5", "win", "loss", "#2", "end" },
    try = function(text)
      local position = math.random(2) == 1 and won or lost
      local ok, result = pcall(self.verify, self, position, text)
      same(ok and result or result.code, ok and position:outcome() or "storage")
      return ok
    end,
  }
end

function TestCertificates:test_line_ends_and_blank_lines_do_not_matter()
  same(self:verify(sticks(3), "\u{FEFF}\r\n" .. STICKS_3:gsub("\n", " \r\n\r\n")), "loss")
end

function TestCertificates:test_limits_and_failures_leave_the_old_file()
  self.directory:write("proof", STICKS_3)
  local large = games.can_i_win(16, 90)
  for name, value in pairs { memory = 1 << 20, positions = 300, seconds = 1e-9 } do
    same(
      raises("limit", "limit", large.certificate, large, self.path, { [name] = value }).limit,
      name
    )
  end
  raises("unsupported", "draw", large.certificate, games.can_i_win(2, 9), self.path)
  raises("storage", "cannot write", large.certificate, sticks(3), self.path .. "/below")
  raises("storage", "cannot read", large.verify, sticks(3), self.directory.path)
  raises("limit", "memory", large.verify, sticks(3), "/dev/zero", { memory = 1 << 20 })
  same(self.directory:read "proof", STICKS_3)
  luaunit.assertEquals(support.run({ "ls", self.directory.path }).stdout, "proof\n")
end

function TestCertificates:test_the_built_in_is_verified_against_the_lua_rule()
  support.skip_if_sanitized()
  local rule = "examples/can_i_win_rule.lua"
  same(support.nimber({ "prove", "can_i_win", 12, 60, "-o", self.path }).status, 0)
  support.assert_contains(
    support.nimber({ "verify", self.path, rule, 12, 60 }).stdout,
    "Verified: a loss"
  )
  local wrong = support.nimber { "verify", self.path, rule, 12, 61 }
  same(wrong.status, 1)
  support.assert_contains(wrong.stderr, "rejected")
end
