--- What a sandboxed script sees of nimber. Whatever is not named here is refused, so a new feature
--- stays out of reach until it is known to touch nothing but the engine.
local core = require "nimber.core"
local errors = require "nimber.errors"
local nimber = require "nimber"

local FIELDS = [[version game sum over again games can_i_win pool octal subtraction placement type
  format value coin_turning count_sums mex nim_product discover load quotient solve graphs]]
local METHODS = {
  game_methods = "values period histogram quotient stats clear",
  position_methods = [[wins outcome grundy remoteness score moves winning_moves winning_move
    best_move line play explain misere search choose think save genus misere_form loopy_grundy
    picture describe explanation match value outcome_class turn]],
  match_methods = "play undo outcome explain choose think save",
  search_methods = "step close",
  thinker_methods = "step move close",
}

--- Sets each field of `into` to that of `from` if it is allowed, and else to a refusal.
---@param into table
---@param from table
---@param names string
---@param prefix string
---@return table into
local function filter(into, from, names, prefix)
  local allowed = {}
  for name in names:gmatch "%S+" do
    allowed[name] = true
  end
  for name, value in pairs(from) do
    into[name] = allowed[name] and value
      or function()
        errors.raise("unsupported", "%s%s is not available in the sandbox", prefix, name)
      end
  end
  return into
end

for kind, names in pairs(METHODS) do
  filter(core[kind], core[kind], names, "the method ")
end

nimber.game = require "nimber.define" { refusal = "the compiler is not available in the sandbox" }

return filter({}, nimber, FIELDS, "nimber.")
