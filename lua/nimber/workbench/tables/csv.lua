--- A table as CSV. The cases of a game are written so that a sweep reads the same ones back.
local cell_text = require "nimber.input.cell"
local core = require "nimber.core"
local graph6 = require "nimber.input.graph6"

local csv = {}

--- Stands for an empty cell, which the empty string does not.
csv.GAP = {}

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('"', '""') .. '"'
end

---@param value any
---@return string
local function plain_cell(value)
  if value == nil or value == csv.GAP then return "" end
  if type(value) == "number" then return tostring(value) end
  local text = cell_text.guard(type(value) == "string" and value or core.format(value))
  return text:find '[",;\t\r\n]' and quote(text) or text
end

---@param value any
---@param among_numbers boolean whether a word here would pass for a stray line
---@return string
local function argument_cell(value, among_numbers)
  if type(value) ~= "string" then return plain_cell(value) end
  local text = among_numbers and cell_text.literal(value) or cell_text.of_string(value)
  return (graph6.fits(text) or not text:find '[][(){"|,;%s]') and text or quote(text)
end

--- Rows are cases where the layout has the `origin` of their positions. With `has_code`, the first
--- argument is an octal code, which is a string although it looks like a number.
---@param layout nimber.Layout|{ origin: any, has_code: boolean? }
---@param write nimber.Write
---@return nimber.TableWriter
function csv.writer(layout, write)
  local names, starts_with_datum = {}, nil
  for index, name in ipairs(layout.names) do
    names[index] = plain_cell(name)
  end
  local header = table.concat(names, ",") .. "," .. layout.value .. "\n"
  local function cell_at(index, value)
    local is_code = index == 1 and layout.has_code and tostring(value):find "^[%d.]+$"
    if is_code or not layout.origin then return plain_cell(value) end
    return argument_cell(value, index == 1 and starts_with_datum or false)
  end
  return {
    row = function(arguments, answer)
      local cells = {}
      for index = 1, #arguments do
        cells[index] = cell_at(index, arguments[index])
      end
      if starts_with_datum == nil then
        starts_with_datum = type(arguments[1]) ~= "string" or cell_text.is_datum(cells[1])
      end
      write(header .. table.concat(cells, ",") .. "," .. plain_cell(answer) .. "\n")
      header = ""
    end,
    finish = function()
      write(header)
    end,
  }
end

return csv
