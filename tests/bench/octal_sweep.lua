-- Every three-digit octal game to heap 100,000, against the published periods.
local bench = require "support.bench"
local support = require "support"

local directory <close> = support.temporary_directory()
local book = directory.path .. "/octal.book"
local swept =
  bench.nimber { "sweep", "octal", "0.000..0.777", "--query", "period", "--csv", "--book", book }
bench.note("512 octal games to heap 100,000", swept.seconds, "s")
local periods = directory:write("periods.csv", swept.stdout)
local compared = bench.nimber {
  "run",
  "examples/octal_periods.lua",
  periods,
  "tests/reference/octal_periods.tsv",
}
assert(compared.stdout:find "\n0 different", compared.stdout)
io.write((compared.stdout:gsub("[^\n]+", "    %0")))
