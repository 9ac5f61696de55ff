-- GAME `pool`: its arguments are the items and the target, and flags give the other rules.

local script = require "nimber.command.script"
local status = require "nimber.command.status"
local unknown_name = require "nimber.command.names"

local pool = {}

local FLAGS = { "copies", "exact", "own", "allow", "result" }

-- It runs as a Lua file would, so --sandbox confines the expressions. Equal arguments share a game.
local TEMPLATE = [[
local nimber, math = require "nimber", math; local allow, result = %s, %s
local latest, game
return function(items, target)
  local name = nimber.format { items, target or false }
  if name ~= latest then
    local rules = { items = items, target = target, copies = %s, exact = %s, own = %s }
    rules.allow, rules.result, rules.id, rules.version = allow, result, "pool " .. name .. %q, 1
    latest, game = name, nimber.pool(rules)
  end
  return game()
end]]

---@param parser table An argparse command.
function pool.configure(parser)
  parser:option("--copies", "For GAME pool: copies of each item, or 'unlimited'."):argname "N"
  parser:flag("--exact", "For GAME pool: the total may not pass the target.")
  parser:flag("--own", "For GAME pool: each player has all the items to themselves.")
  local help =
    "For GAME pool: a Lua expression in total, picks, pick and last, true if it is legal."
  parser:option("--allow", help):argname "EXPR"
  help = "For GAME pool: the same, giving 'win', 'loss' or 'draw' for the player to move, or nil."
  parser:option("--result", help):argname "EXPR"
end

---Whether the expression reads the variable, rather than a field or a string of that name.
---@param expression string
---@param name string
---@return boolean
local function reads(expression, name)
  local all_but_it = setmetatable({}, {
    __index = function(_, key)
      return key ~= name or nil
    end,
  })
  return unknown_name(expression, {}, all_but_it) ~= nil
end

---A function costs for the parameters that it declares, so this has only those that it needs. To
---`result`, `pick` and `last` are both the pick that was just made.
---@param flag string
---@param expression string
---@return string source
local function function_head(flag, expression)
  local reads_pick, reads_last = reads(expression, "pick"), reads(expression, "last")
  if not reads_pick and not reads_last then return "function(total, picks)" end
  if flag == "result" then return "function(total, picks, last) local pick = last;" end
  return reads_last and "function(total, picks, pick, last)" or "function(total, picks, pick)"
end

---@param flag string
---@param expression string?
---@return string source Of a function, or "nil".
local function rule_source(flag, expression)
  if not expression then return "nil" end
  local parsed, problem = load("return " .. expression, "=--" .. flag, "t", {})
  if not parsed or not load(("return (%s\n)"):format(expression), "=", "t", {}) then
    local reason = problem and problem:gsub("^.-:%d+: ", "") or "it must have one value"
    status.wrong_usage("--%s takes a Lua expression, not '%s': %s", flag, expression, reason)
  end
  local globals = setmetatable({ nimber = true }, { __index = _G })
  problem = unknown_name(expression, { "total", "picks", "pick", "last" }, globals)
  if problem then status.wrong_usage("cannot read --%s: %s", flag, problem) end
  return ("%s return (%s\n) end"):format(function_head(flag, expression), expression)
end

---@param word string?
---@return string source
local function copies_source(word)
  if word == "unlimited" then return "math.huge" end
  local copies = (word or "1"):find "^%d+$" and math.tointeger(tonumber(word or "1"))
  if not copies or copies < 1 then
    status.wrong_usage("--copies takes an integer from 1 up or 'unlimited', not '%s'", word)
  end
  return tostring(copies)
end

---Refuses a pool's flags with any other GAME.
---@param options table
---@param is_file boolean A file called pool comes first.
---@return function? origin Nil unless GAME is `pool`.
function pool.open(options, is_file)
  if options.game ~= "pool" or is_file then
    for _, flag in ipairs(FLAGS) do
      if options[flag] then status.wrong_usage("--%s goes with the GAME pool", flag) end
    end
    return nil
  end
  if options.sandbox and options.book_path and (options.allow or options.result) then
    status.wrong_usage "under --sandbox, a pool with --allow or --result cannot have a book"
  end
  local copies, exact = copies_source(options.copies), options.exact or false
  local about = (" copies %s exact %s allow %q result %q"):format(
    copies,
    exact,
    options.allow or "",
    options.result or ""
  )
  if options.own then about = about .. " own" end
  local allow, result = rule_source("allow", options.allow), rule_source("result", options.result)
  local text = TEMPLATE:format(allow, result, copies, exact, options.own, about)
  local start_of = script.call(script.load("pool", options, text))
  return function(items, target)
    if items == nil or target == nil and not (options.allow or options.result) then
      status.wrong_usage "pool takes its items and its target, as in: pool 12 50"
    end
    if type(items) == "string" then
      status.wrong_usage(
        "a pool's items are 12 for 1 to 12, or a list like {2, 5}, not '%s'",
        items
      )
    end
    return start_of(items, target)
  end
end

return pool
