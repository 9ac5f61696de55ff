local count = require "nimber.workbench.tables.count"
local limits = require "nimber.command.limits"
local status = require "nimber.command.status"
local survey = require "nimber.workbench.tables.survey"
local tables = require "nimber.command.tables"

---@param asked nimber.Survey
---@param options table
local function write_counts(asked, options)
  if options.format == "bfile" then status.wrong_usage "--count makes no b-file" end
  if options.losing and asked.value ~= "outcome" then
    status.wrong_usage "the losing positions come from outcomes"
  end
  local counts = count.answers(asked)
  if options.losing and not options.format then return tables.write((counts.loss or 0) .. "\n") end
  counts = options.losing and { loss = counts.loss or 0 } or counts
  tables.write(count.text(counts, asked.value, options.format or "list"))
end

---@type nimber.command.Command
return {
  summary = "Tabulate outcomes or values over ranges.",
  examples = {
    "nimber table can_i_win 1..20 1..210",
    "nimber table kayles 0..95 --grundy --columns 12",
    "nimber table wythoff 0..100 0..100 --losing",
    "nimber table wythoff 0..100 0..100 --where 'a <= b' --count",
  },

  configure = function(parser)
    tables.configure(parser)
    tables.configure_where(parser)
    parser:flag("--count", "Print only how many cases have each answer.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local asked = tables.survey(options)
    if options.count then return write_counts(asked, options) end
    local writer = tables.writer(asked, options)
    survey.each(asked, writer.row, writer.skip)
    writer.finish()
  end,
}
