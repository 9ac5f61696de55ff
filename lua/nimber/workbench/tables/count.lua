--- How many cases of a table have each answer.
local core = require "nimber.core"
local json = require "nimber.json"
local survey = require "nimber.workbench.tables.survey"

local count = {}

--- Gaps are not counted. A range of heaps is counted as game:histogram does it.
---@param asked nimber.Survey
---@return table<nimber.Outcome|integer, integer>
function count.answers(asked)
  local counts, range = {}, asked.ranges[1]
  local is_of_heaps = asked.value == "grundy" or asked.value == "outcome"
  local game, offset = nil, 0
  if is_of_heaps and not asked.where and range and range.first and range.first < range.last then
    game, offset = survey.heap_game(asked, range.first)
  end
  if not game or asked.value == "outcome" and not core.proves_periods(game) then
    survey.each(asked, function(_, answer)
      if answer then counts[answer] = (counts[answer] or 0) + 1 end
    end)
    return counts
  end
  local histogram = game:histogram(range.first + offset, range.last + offset, asked.limits)
  for value, cases in pairs(histogram) do
    local answer = asked.value == "grundy" and value or value == 0 and "loss" or "win"
    if cases > 0 then counts[answer] = (counts[answer] or 0) + cases end
  end
  return counts
end

local ROWS = { list = "%s %d\n", csv = "%s,%d\n" }

--- The counts as lines, as CSV or as one JSON object, in the order of the answers.
---@param counts table<nimber.Outcome|integer, integer>
---@param question nimber.Question
---@param format "list"|"csv"|"json"
---@return string
function count.text(counts, question, format)
  local answers, rows = {}, {}
  for answer in pairs(counts) do
    answers[#answers + 1] = answer
  end
  table.sort(answers)
  for index, answer in ipairs(answers) do
    local cases = counts[answer]
    rows[index] = ROWS[format] and ROWS[format]:format(answer, cases)
      or ('"%s":%s'):format(answer, json.encode(cases))
  end
  if format == "json" then return "{" .. table.concat(rows, ",") .. "}\n" end
  return (format == "csv" and question .. ",count\n" or "") .. table.concat(rows)
end

return count
