-- The built-in's certificate for Can I Win (20, 152), checked against the rule in examples/.

local bench = require "support.bench"
local support = require "support"

local directory = support.temporary_directory()
local path = directory.path .. "/proof"

local textbook = bench.run { bench.baseline "can_i_win_textbook", 20, 152 }
local proved = bench.nimber { "prove", "can_i_win", 20, 152, "-o", path }
local verified = bench.nimber { "verify", path, "examples/can_i_win_rule.lua", 20, 152 }
assert(verified.stdout:find "Verified: a loss" and textbook.stdout == "false\n")

bench.note("size of the certificate", #directory:read "proof" / bench.MiB, "MiB")
for _, run in ipairs { { "prove", proved }, { "verify", verified } } do
  local name, result = table.unpack(run)
  bench.note(name, result.seconds, "s")
  bench.note(name .. ", over the textbook's time to solve it", result.seconds / textbook.seconds)
  bench.note(name .. ", peak memory", result.peak_bytes / bench.MiB, "MiB")
end
directory:remove()
