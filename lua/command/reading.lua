-- The flags that say how to read a file. They fill `options.reading`, a nimber.Reading.

local core = require "nimber.core"
local status = require "nimber.command.status"

local reading = {}

---@param text string
---@return integer?
local function line_number(text)
  return text:find "^%d+$" and math.tointeger(tonumber(text)) or nil
end

-- The name, what follows it, and its help. A list of words is a choice.
local FLAGS = {
  { "format", { "edges", "contest", "adjacency", "matrix", "dimacs", "dot", "graph6" } },
  { "separator", { "comma", "semicolon", "tab", "bar", "space", "arrow", "hyphen", "mixed" } },
  { "encoding", "NAME", "Such as latin1 or UTF-16LE." },
  { "skip", "N", "Leave out the first N lines.", read = line_number },
  { "omit", "LINE", "Leave out this line.", read = line_number, is_list = true },
  { "heading", nil, "The first row names the columns." },
  { "no-heading", nil, "No row is a heading, a title or a count." },
  {
    "columns",
    "A,B",
    "The columns to read, by name or from 1. In a table of one range, a number folds it into "
      .. "rows that long; the default is 10.",
  },
  { "missing", "TEXT", "This stands for an empty cell.", is_list = true },
  { "thousands", "MARK", "This sets thousands apart." },
  { "comments", { "all", "spaced" }, "Whether each # begins one, or only a # before a space." },
  { "direction", { "forward", "both" }, "How to take edges that may go either way." },
  { "merge", nil, "Names that differ in case, a final point or an accent's encoding are one." },
  { "verbatim", nil, "Take doubtful cells and counts as they stand." },
}

---@param parser table An argparse command.
function reading.configure(parser)
  local declared = {}
  for index, flag in ipairs(FLAGS) do
    local name, takes, help = flag[1], flag[2], flag[3]
    local option = takes and parser:option("--" .. name) or parser:flag("--" .. name)
    if type(takes) == "table" then
      help = (help and help .. " " or "") .. "One of " .. table.concat(takes, ", ") .. "."
      option:choices(takes):argname "WORD"
    elseif takes then
      option:argname(takes):convert(flag.read or tostring)
    end
    option:description(help):target "reading_flag":action(function(options, _, value)
      local given, field = options.reading or {}, name:gsub("^no%-", "")
      if flag.is_list then
        given[field] = given[field] or {}
        table.insert(given[field], value)
      else
        given[field] = takes and value or field == name
      end
      options.reading = given
      if name == "columns" then
        options.columns = value:find "^[1-9]" and line_number(value) or nil
      end
    end)
    declared[index] = option:count(flag.is_list and "*" or "0-1")
  end
  parser:group("Reading a file", table.unpack(declared))
end

---Where no file is read, only the number that folds a table means anything.
---@param options table
function reading.refuse_unused(options)
  for name in pairs(options.reading or {}) do
    local folds = options.columns and (options.command == "table" or options.command == "sweep")
    if name ~= "columns" or not folds then
      local number = name == "columns" and "; to fold a table it takes a positive integer" or ""
      status.wrong_usage("--%s is for a graph file or a list of cases%s", name, number)
    end
  end
end

---@param path string
---@return string
function reading.name(path)
  return path == "-" and "standard input" or path
end

---Returns a function that tells the user something about this file.
---@param path string
---@return fun(message: string)
function reading.notes(path)
  return function(message)
    io.stderr:write(core.printable(("nimber: %s: %s\n"):format(reading.name(path), message)))
  end
end

return reading
