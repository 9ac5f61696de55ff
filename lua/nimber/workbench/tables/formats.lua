--- The forms of a table. Each takes its rows in order and writes as it goes, in constant memory.
local core = require "nimber.core"
local csv = require "nimber.workbench.tables.csv"
local errors = require "nimber.errors"
local json = require "nimber.json"
local ranges = require "nimber.workbench.tables.ranges"

---@class nimber.TableWriter
---@field row fun(arguments: any[], answer: nimber.Answer)
---@field skip? fun(arguments: any[]) for a case that `where` leaves out
---@field finish fun()

---@class nimber.TableStyle
---@field format? "grid"|"list"|"csv"|"json"|"bfile"
---@field losing? boolean only the losing positions
---@field columns? integer of a grid over one range
---@field width? integer at which a grid is cut into panels
---@field colour? boolean
--- Takes a grid's cells, a block at a time, in the place of their text.
---@field lay_out? fun(corner: string, headings: string[], rows: nimber.GridRow[], marked: string?)

---@alias nimber.Write fun(text: string)

local formats = {}

---@type table<string, fun(layout: nimber.Layout, write: nimber.Write, style: table): table>
local WRITERS = { grid = require "nimber.workbench.tables.grid", csv = csv.writer }

local function nothing() end

---@param arguments any[]
---@return string
local function with_spaces(arguments)
  local words = {}
  for index = 1, #arguments do
    words[index] = core.format(arguments[index])
  end
  return table.concat(words, " ")
end

function WRITERS.json(layout, write)
  local count = 0
  return {
    row = function(arguments, answer)
      local row = ('{"arguments":%s,"%s":%s}'):format(
        json.encode(arguments),
        layout.value,
        answer and json.encode(answer) or "null"
      )
      write((count == 0 and "[\n" or ",\n") .. row)
      count = count + 1
    end,
    finish = function()
      write(count == 0 and "[]\n" or "\n]\n")
    end,
  }
end

function WRITERS.list(_, write, style)
  return {
    row = function(arguments, answer)
      local ending = style.losing and "\n" or " " .. (answer or "-") .. "\n"
      write(with_spaces(arguments) .. ending)
    end,
    finish = nothing,
  }
end

local BFILE_TERMS = { win = 1, loss = 0 }

function WRITERS.bfile(layout, write, style)
  local varying, count = ranges.varying(layout.ranges), 0
  if #varying ~= 1 then errors.raise("argument", "a b-file takes one range, not %d", #varying) end
  return {
    row = function(arguments, answer)
      local n, term = arguments[varying[1]], BFILE_TERMS[answer] or answer
      if type(term) ~= "number" then
        errors.raise("unsupported", "a b-file holds only integers, and %d has none", n)
      end
      count = count + 1
      write(style.losing and count .. " " .. n .. "\n" or n .. " " .. term .. "\n")
    end,
    finish = nothing,
  }
end

---@param layout nimber.Layout
---@param write nimber.Write
---@param style nimber.TableStyle
---@return nimber.TableWriter
function formats.open(layout, write, style)
  local open = WRITERS[style.format or style.losing and "list" or "grid"]
  if not open then
    local expected = '"grid", "list", "csv", "json" or "bfile"'
    errors.raise("argument", "a format is %s, not %s", expected, core.describe(style.format))
  end
  if style.losing and (layout.value ~= "outcome" or open == WRITERS.grid) then
    errors.raise("argument", "the losing positions come from outcomes, and make no grid")
  end
  local writer = open(layout, write, style)
  if not style.losing then return writer end
  return {
    row = function(arguments, answer)
      if answer == "loss" then writer.row(arguments, answer) end
    end,
    finish = writer.finish,
  }
end

return formats
