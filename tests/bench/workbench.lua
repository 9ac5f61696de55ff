-- The table of Can I Win, and a picture of a million points.

local bench = require "support.bench"

local tabulated = bench.nimber({ "table", "can_i_win", "1..20", "1..210" }, { repeats = 3 })
bench.at_most("table can_i_win 1..20 1..210", tabulated.seconds, 0.5, "s")

local drawn = bench.nimber { "draw", "subtract_a_square", "0..1000000" }
bench.note("draw subtract_a_square 0..1000000", drawn.seconds, "s")
bench.at_most("the size of that picture", #drawn.stdout / 1024, 1024, "KiB")
