--- For programs that put nimber before people: reading what they type, a console, and a match.
--- docs/reference/lua_host.md is its contract.
local Contest = require "nimber.workbench.play.contest"
local complete = require "nimber.workbench.console.complete"
local core = require "nimber.core"
local entry = require "nimber.workbench.console.entry"
local errors = require "nimber.errors"
local json = require "nimber.json"
local literal = require "nimber.input.literal"
local prose = require "nimber.prose"
local ranges = require "nimber.workbench.tables.ranges"
local source = require "nimber.source"
local text = require "nimber.workbench.draw.text"

local host = {
  read_argument = literal.read,
  source = source.resolve,

  compile_entry = entry.compile,
  show_results = entry.describe,

  move_name = prose.move,
  clip = text.clip,
  json = json.encode,

  raise = errors.raise,
  examined = core.examined,
}

--- "1..20" gives { 1, 20 }, and any other word { fixed = argument }, as nimber.table takes them.
---@param word string
---@return { [integer]: integer, fixed: any }
function host.read_range(word)
  local range = ranges.parse(word)
  return range and { range.first, range.last } or { fixed = literal.read(word) }
end

--- The position that the command would make of these arguments.
---@param given nimber.Source
---@param arguments any[]
---@return nimber.Position
function host.position(given, arguments)
  local origin = source.resolve(given)
  source.check_count(origin, #arguments, "the rule")
  return source.position(origin, arguments, "the rule's function")
end

--- What the line could become, by completing its last name.
---@param line string
---@param globals table
---@return string[]
function host.complete(line, globals)
  local lines = complete(line, 1, #line, globals)
  table.sort(lines)
  return lines
end

---@param position nimber.Position
---@param options? { second: boolean?, seed: integer? }
---@return nimber.Contest
function host.match(position, options)
  options = options or {}
  core.check_fields(options, "the options", { "second", "seed" })
  return Contest.new(host.position(position, {}), { second = options.second, seed = options.seed })
end

--- From now on, all that needs a file or another program raises `unsupported`.
---@param where string such as "in the browser"
function host.without_files(where)
  local function refusal(what, remedy)
    return function()
      errors.raise("unsupported", "%s is not available %s%s", what, where, remedy or "")
    end
  end
  core.game_methods.book = refusal "a book"
  core.position_methods.certificate = refusal "a certificate"
  core.position_methods.verify = refusal "a certificate"
  require("nimber.workbench.draw.dot").render = refusal("Graphviz", ': ask for format = "dot"')
  require("nimber.workbench.draw").save = refusal "a file"
end

return host
