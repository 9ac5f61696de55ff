--- Makes the function nimber.game: a game from rules written in Lua.
local core = require "nimber.core"
local errors = require "nimber.errors"
local renewal = require "nimber.renewal"

local FIELDS = {
  "moves",
  "left",
  "right",
  "name",
  "start",
  "show",
  "picture",
  "describe",
  "misere",
  "result",
  "normalize",
  "split",
  "loopy",
  "scoring",
  "partisan",
  "bounds",
  "estimate",
  "grundy",
  "loses",
  "moves_to_value",
  "moves_with_label",
  "compile",
  "fixed",
  "limits",
  "id",
  "version",
}

---@param rules nimber.Definition|nimber.MovesRule
---@return nimber.Definition
local function definition_of(rules)
  if type(rules) == "function" then rules = { moves = rules } end
  if type(rules) ~= "table" then
    errors.raise("argument", "a game is a function or a table, not %s", core.describe(rules))
  end
  core.check_fields(rules, "the game", FIELDS)

  for _, name in ipairs { "picture", "describe" } do
    local rule = rawget(rules, name)
    if rule ~= nil and type(rule) ~= "function" then
      errors.raise("argument", "%s must be a function, not %s", name, core.describe(rule))
    end
  end
  local compile = rawget(rules, "compile")
  if compile ~= nil and compile ~= "auto" and type(compile) ~= "boolean" then
    errors.raise("argument", 'compile must be a boolean or "auto", not %s', core.describe(compile))
  end
  if rawget(rules, "left") == nil and rawget(rules, "right") == nil then return rules end
  return require "nimber.partisan.sides"(rules)
end

---@param game nimber.Game
local function compile_now(game)
  require "nimber.compile"(game, {})
end

---@class nimber.DefineOptions
---@field compile? boolean|"auto" For a game that does not say.
---@field refusal? string If set, why no game may be compiled.
---@field on_slow_rules? fun(game: nimber.Game, reason: string) If "auto" gives up for long.

---@param options nimber.DefineOptions
---@return fun(rules: nimber.Definition|nimber.MovesRule): nimber.Game
return function(options)
  return function(rules)
    local definition = definition_of(rules)
    local compile = rawget(definition, "compile")
    if compile == nil then compile = options.compile end
    local is_automatic = compile == "auto" and not options.refusal
    local policy = is_automatic and require "nimber.automatic"(options.on_slow_rules) or nil
    local game = core.game(definition, policy)
    if compile ~= true then return game end
    if options.refusal then errors.raise("unsupported", "%s", options.refusal) end
    compile_now(game)
    core.look(game, true)
    renewal.on_change(game, compile_now)
    return game
  end
end
