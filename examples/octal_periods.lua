-- Compares a sweep of every three-digit octal game with a table of published periods:
--
--   nimber sweep octal 0.000..0.777 --query period --csv --book octal.book >periods.csv
--   nimber run examples/octal_periods.lua periods.csv tests/reference/octal_periods.tsv

local swept_path, published_path = ...
if not published_path then
  print "usage: nimber run octal_periods.lua PERIODS.csv PUBLISHED.tsv"
  return
end

-- 0.770 is 0.77.
local function plain(code)
  return (code:gsub("0+$", ""))
end

local swept, counts = {}, { proved = 0, seen = 0, none = 0, limit = 0, error = 0 }
for line in io.lines(swept_path) do
  local code, start, period, status = line:match "^([%d.]+),(%d*),(%d*),(%a+)"
  if code then
    swept[plain(code)] = { start = tonumber(start), period = tonumber(period), status = status }
    counts[status] = counts[status] + 1
  end
end
print(("%d proved, %d seen, %d without a period"):format(counts.proved, counts.seen, counts.none))

local agreed, beyond, differ = 0, {}, {}
for line in io.lines(published_path) do
  local code, period, start = line:match "^([%d.]+)\t(%d+)\t(%d+)"
  local found = code and swept[plain(code)]
  if found and found.period == tonumber(period) and found.start == tonumber(start) then
    agreed = agreed + 1
  elseif found then
    table.insert(found.status == "proved" and differ or beyond, code)
  end
end
print(("%d published periods found"):format(agreed))
print(("%d not reached: %s"):format(#beyond, table.concat(beyond, " ")))
print(table.concat({ #differ .. " different", table.unpack(differ) }, " "))
