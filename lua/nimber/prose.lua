--- Small pieces of English.
local prose = {}

--- "1 move", "2 moves".
---@param count integer
---@param noun string
---@return string
function prose.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

--- "1", "1 or 2", "1, 2 or 5", or past `most`, "1, 2 or 7 more".
---@param items any[]
---@param conjunction string
---@param most integer
---@return string
function prose.series(items, conjunction, most)
  local named = table.move(items, 1, math.min(#items, most), 1, {})
  local last = #items > most and #items - most .. " more" or tostring(table.remove(named))
  return #named == 0 and last or ("%s %s %s"):format(table.concat(named, ", "), conjunction, last)
end

--- "1", or in a sum "1 in part 2".
---@param move { label: any, part: integer? }
---@return string
function prose.move(move)
  local label = require("nimber.core").format(move.label)
  return move.part and ("%s in part %d"):format(label, move.part) or label
end

return prose
