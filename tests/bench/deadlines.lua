-- How long work that is no search runs under a time limit, as a multiple of that limit.

local bench = require "support.bench"
local process = require "support.process"

local SECONDS, MOST = 0.5, 2

local SCRIPTS = {
  { "a loop", "while true do pcall(function() while true do end end) end" },
  {
    "count_sums",
    "local h = {} for bit = 0, 21 do h[1 << bit] = 3 end N.count_sums(h, 1 << 62, 7)",
  },
  { "printing a sum", "tostring(N.games.chomp(900, 900) * 9000000)" },
  { "saving a sum", "local sum = N.games.nim(3) * 9000000 while true do sum:save() end" },
  { "loading a sum", "local s = (N.games.nim(3) * 100000):save() while true do N.load(s) end" },
  { "format", "local t = {} for _ = 1, 18 do t = { t, t } end while true do N.format(t) end" },
  { "a pattern", "('a'):rep(40):find(('a*'):rep(40) .. 'b')", is_for_sandbox = true },
  { "compiling a script", "local a = x" .. (" or x"):rep(200000), is_for_sandbox = true },
}

for _, script in ipairs(SCRIPTS) do
  for _, flag in ipairs { "--sandbox", not script.is_for_sandbox and "--no-compile" or nil } do
    local input = 'local N = require "nimber"; ' .. script[2]
    local result = process.nimber({ "solve", "-", "--seconds", SECONDS, flag }, { input = input })
    assert(result.status == 3, result.stderr)
    local name = script[1] .. (flag == "--sandbox" and ", in the sandbox" or "")
    bench.at_most(name, result.seconds / SECONDS, MOST, "times")
  end
end
