-- Turns GAME and ARGS into positions.

local flags = require "nimber.command.flags"
local pool = require "nimber.command.pool"
local script = require "nimber.command.script"
local source = require "nimber.source"
local status = require "nimber.command.status"

local game = {}

local SIMPLE, MULTI = "nimber.input.graph", "nimber.input.edge_list"
local GRAPH_GAMES =
  { node_kayles = SIMPLE, arc_kayles = SIMPLE, hackenbush = MULTI, tokens = MULTI }
-- By file name: standard input can be read only once.
local graphs = {}

---Declares GAME and the flags that change the rules.
---@param parser table An argparse command.
function game.configure(parser)
  parser:argument("game", "A catalog name, 'pool', an octal code, or a Lua file."):argname "GAME"
  parser:flag("--misere", "Misere play: a player who cannot move wins.")
  pool.configure(parser)
end

---@param name string
---@return boolean
function game.is_file(name)
  local file <close> = io.open(name)
  return file ~= nil and select(2, file:read(0)) == nil
end

---@param name string
---@param options table
---@return any source A game, a position, or a function from arguments to one of them.
local function find(name, options)
  local named = pool.open(options, name == "pool" and game.is_file(name))
    or status.blaming_usage(source.named, name)
  if named then return named end
  if name == "-" or name:find "/" or script.has_extension(name) or game.is_file(name) then
    return script.call(script.load(name, options))
  end
  status.wrong_usage("there is no game or file called '%s'\n%s", name, source.suggestion(name))
end

---Says what was read, so that a misread file shows.
---@param path string
---@param reader string
---@return nimber.Graph
local function load_graph(path, reader)
  local name = path == "-" and "standard input" or path
  local function note(message)
    io.stderr:write(("nimber: %s: %s\n"):format(name, message))
  end
  local graph = status.blaming_usage(require(reader), script.read(path), name, note)
  local vertices = graph.vertices == 1 and "1 vertex" or graph.vertices .. " vertices"
  local edges = #(graph.edges or graph.from)
  note(("read %s and %d edge%s"):format(vertices, edges, edges == 1 and "" or "s"))
  return graph
end

---A graph argument is graph6, which holds no "." or "/", or else the name of a file.
---@param word any
---@param reader string
---@return any graph
local function read_graph(word, reader)
  if type(word) ~= "string" or not (word == "-" or word:find "[./]" or game.is_file(word)) then
    return word
  end
  graphs[word] = graphs[word] or load_graph(word, reader)
  return graphs[word]
end

---Loads the game once.
---@param options table
---@return fun(arguments: any[]): any position_at
---@return any origin What GAME names: a game, a position, or a function that gives one.
function game.open(options)
  local name = options.game
  local origin, checked_count = find(name, options), nil
  local function position_at(arguments)
    if GRAPH_GAMES[name] then
      arguments = { read_graph(arguments[1], GRAPH_GAMES[name]), table.unpack(arguments, 2) }
    end
    if #arguments ~= checked_count then
      status.blaming_usage(source.check_count, origin, #arguments, name)
      checked_count = #arguments
    end
    local position = status.blaming_usage(script.call, source.position, origin, arguments, name)
    flags("adopt", position, options)
    return options.misere and position:misere() or position
  end
  return position_at, origin
end

return game
