--- The cases of a sweep, from ranges or from a list.
local advice = require "nimber.input.advice"
local core = require "nimber.core"
local graph = require "nimber.command.graph"
local ranges = require "nimber.workbench.tables.ranges"
local reading = require "nimber.command.reading"
local source = require "nimber.source"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"
local tables = require "nimber.command.tables"
local terminal = require "nimber.command.terminal"

local MOST_CODE_DIGITS, CHUNK_BYTES, MOST_GRAPH_BYTES = 17, 1 << 16, 64 << 20

---@class nimber.Cases
---@field count integer
---@field width integer the most arguments that any has
---@field ranges? nimber.Range[] if they are every combination of integers in these
---@field next fun(): string? the encoded arguments of each in turn

---@param about nimber.Subject
---@param count integer
local function check_count(about, count)
  status.blaming_usage(source.check_count, about.origin, count, about.name)
end

--- Reads 0.000..0.777 as a range of numbers, and gives the function that turns one into its code.
---@param word string
---@return nimber.Range
---@return (fun(number: integer): string)?
local function code_range(word)
  local whole, first, other, last = word:match "^([04]?)%.([0-7]+)%.%.([04]?)%.([0-7]+)$"
  if not word:find("..", 1, true) then return { fixed = word } end
  if first and #first > MOST_CODE_DIGITS then
    status.wrong_usage("a range of codes is past the limit of %d digits", MOST_CODE_DIGITS)
  elseif not first or whole ~= other or #first ~= #last or first > last then
    status.wrong_usage("'%s' is not a range of codes of one length, such as 0.000..0.777", word)
  end
  local form = (whole == "" and "0" or whole) .. ".%0" .. #first .. "o"
  return { first = tonumber(first, 8), last = tonumber(last, 8) }, function(number)
    return form:format(number)
  end
end

---@param about nimber.Subject
---@param words string[]
---@param options table
---@return nimber.Cases
local function from_ranges(about, words, options)
  check_count(about, #words)
  if graph.KINDS[about.name] and graph.names_file(words[1]) and not words[1]:find "%.%.%d" then
    status.blaming_usage(graph.load, words[1], about.name, options.reading)
  else
    reading.refuse_unused(options)
  end
  local has_code, code_of = about.name == "octal", nil
  local list = tables.ranges(table.move(words, has_code and 2 or 1, #words, 1, {}))
  if has_code then
    local range
    range, code_of = code_range(words[1])
    table.insert(list, 1, range)
  end
  local count, row = status.blaming_usage(ranges.count, list), 0
  status.blaming_usage(core.encode, ranges.arguments(list, 1))
  return {
    count = count,
    width = #list,
    ranges = not code_of and list or nil,
    next = function()
      if row == count then return nil end
      row = row + 1
      local arguments = ranges.arguments(list, row)
      if code_of then arguments[1] = code_of(arguments[1]) end
      return core.encode(arguments)
    end,
  }
end

--- Reads the graph file that a case names. The flags are the list's, and say nothing about it.
---@param word any
---@param game string
local function load_listed(word, game)
  if type(word) ~= "string" or not word:find "[./]" then return end
  local ok, problem = pcall(status.blaming_usage, graph.load, word, game)
  if ok then return end
  local failure = status.of(problem)
  local hint = failure.message:find "\n  %-%-" and "\nFor these flags, sweep that file by itself."
    or ""
  status.fail(failure.status, "%s%s", failure.message, hint)
end

--- The whole list is read first, so that a mistake in it shows before any work is done.
---@param about nimber.Subject
---@param path string
---@param given nimber.Reading
---@param read fun(): string?
---@return nimber.Cases
local function from_list(about, path, given, read)
  if given.format then status.wrong_usage "--format is for a graph file, not for a list" end
  local spool, width = require "nimber.command.sweep.spool"(), 0
  local function add(arguments)
    if graph.KINDS[about.name] then load_listed(arguments[1], about.name) end
    spool:add(core.encode(arguments))
    width = math.max(width, #arguments)
  end
  status.blaming_usage(advice.naming, reading.name(path), function()
    require "nimber.command.sweep.list"(read, about, given, add, reading.notes(path))
  end)
  if spool.count == 0 then status.wrong_usage("there are no cases in %s", reading.name(path)) end
  return { count = spool.count, width = width, next = spool:each() }
end

--- The one argument of a graph game may name a list or a graph, and a pipe can be read only once.
---@param about nimber.Subject
---@param path string
---@param options table
---@return nimber.Cases
local function from_file(about, path, options)
  local file, reason = io.stdin, nil
  if path ~= "-" then
    file, reason = io.open(path, "rb") --[[@as file*]]
  end
  if not file then status.wrong_usage("cannot open %s", reason) end
  local _ <close> = path ~= "-" and file or nil
  local function read(count)
    local bytes, failure = file:read(count)
    if failure then status.wrong_usage("cannot read %s: %s", reading.name(path), failure) end
    return bytes
  end
  local given, opening = options.reading or {}, read(CHUNK_BYTES)
  local is_open = graph.KINDS[about.name] and opening and not options.cases
  if is_open and (given.format or options.arguments[1] and not graph.is_list(opening, given)) then
    local bytes = opening .. (read(MOST_GRAPH_BYTES) or "")
    if #bytes > MOST_GRAPH_BYTES then
      status.wrong_usage("%s is longer than the limit of 64 MiB", reading.name(path))
    end
    graph.files[path] = { bytes = bytes, reading = given }
    return from_ranges(about, { path }, options)
  end
  -- In a list, a number after --columns picks one, and folds no table.
  options.columns = nil
  local waiting = { opening }
  return from_list(about, path, given, function()
    return table.remove(waiting) or read(CHUNK_BYTES)
  end)
end

--- No range and no graph6 has a slash, or a point before a letter.
---@param word string
---@return boolean
local function names_a_list(word)
  if word == "-" then return true end
  local file <close> = (word:find "/" or word:find "%.%a") and io.open(word)
  return file and true or false
end

---@param about nimber.Subject
---@param options table
---@return nimber.Cases
local function find(about, options)
  local words, path = options.arguments, options.cases
  if #words == 1 and not path and names_a_list(words[1]) then
    return from_file(about, words[1], options)
  end
  if #words > 0 and path then status.wrong_usage "give either ranges or --cases, not both" end
  if #words > 0 then return from_ranges(about, words, options) end
  if not path and terminal.is_terminal(io.stdin) then
    status.wrong_usage "give ranges such as 1..20, or a list with --cases FILE or on standard input"
  end
  return from_file(about, path or "-", options)
end

---@param about nimber.Subject
---@param options table
---@return nimber.Cases
return function(about, options)
  local cases = find(about, options)
  subject.pack_graphs(about)
  return cases
end
