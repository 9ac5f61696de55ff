-- Reading a graph of a million edges, against a tenth of that and against one Lua pattern.
local bench = require "support.bench"
local support = require "support"

local scratch <close> = support.temporary_directory()

local READ = [[require "nimber.input.graph"(io.read "a", "g", nil, {}, "directed")]]
-- It numbers the vertices and keeps the edges, but checks nothing.
local PATTERN = [[local numbers, count, ends = {}, 0, {}
  for name in io.read("a"):gmatch "%S+" do
    if not numbers[name] then count = count + 1; numbers[name] = count end
    ends[#ends + 1] = numbers[name]
  end]]

local function measure(source, heading, form, edges)
  local lines = { heading }
  for edge = 1, edges do
    lines[edge + 1] = form:format(edge, edge // 2)
  end
  local path = scratch:write("graph", table.concat(lines))
  return bench.lua(("io.input(%q) %s"):format(path, source))
end

for _, dialect in ipairs {
  { "numbers", "", "%d %d\n" },
  { "names in CSV", "from,to,weight\n", "Room %d,Room %d,0.5\n" },
} do
  local name, heading, form = table.unpack(dialect)
  local small, large = measure(READ, heading, form, 100000), measure(READ, heading, form, 1000000)
  name = "a million edges of " .. name
  bench.note(name, large.cpu_seconds, "s")
  bench.note(name .. ": peak memory", large.peak_bytes / bench.MiB, "MiB")
  bench.at_most(
    name .. ", to a tenth: CPU time",
    large.cpu_seconds / small.cpu_seconds,
    15,
    "times"
  )
  bench.at_most(name .. ", to a tenth: memory", large.peak_bytes / small.peak_bytes, 12, "times")
  if heading == "" then
    local plain = measure(PATTERN, heading, form, 1000000)
    bench.at_most(name .. ", to one pattern", large.cpu_seconds / plain.cpu_seconds, 6, "times")
  end
end
