--- What compile = "auto" does. The binding asks as soon as the rules have been called a few dozen
--- times, and then whenever their time in the interpreter, over all queries, reaches the next mark.
local errors = require "nimber.errors"

-- In seconds. Building takes about as long as the rules must have run for it.
local BUILD_AFTER, TELL_AFTER, POLL_EVERY = 0.2, 1, 0.005
-- A look into the cache and a wait for the C compiler cannot be cut short, so a query needs so much
-- time left for them.
local LEFT_TO_LOOK, LEFT_TO_WAIT = 0.1, 5
-- A program that makes many small games spends this on early looks, and a share of the rest.
local FREE_LOOKING, SHARE_OF_LOOKING = 0.1, 0.05

local looking = 0

--- The builds that are under way.
---@type table<nimber.Game, nimber.compile.Job>
local jobs = setmetatable({}, { __mode = "k" })

---@param game nimber.Game
---@param patience nimber.compile.Patience
local function compile(game, patience)
  local job = jobs[game]
  jobs[game] = nil
  if job and not job:finish(patience == "wait") then
    jobs[game] = job
  else
    jobs[game] = require "nimber.compile"(game, { is_automatic = true, patience = patience })
  end
end

--- Rules that cannot be compiled stay interpreted. Ctrl-C must still stop the query.
---@param game nimber.Game
---@param patience nimber.compile.Patience
---@return string? reason
local function try(game, patience)
  local succeeded, problem = pcall(compile, game, patience)
  if succeeded then return nil end
  if errors.is_interrupt(problem) then error(problem, 0) end
  ---@cast problem any
  return type(problem) == "string" and problem or problem.message
end

---@param game nimber.Game
---@return string? reason
local function look_into_cache(game)
  local started = os.clock()
  if looking > FREE_LOOKING + SHARE_OF_LOOKING * started then return nil end
  local reason = try(game, "none")
  looking = looking + os.clock() - started
  return reason
end

---@param tell? fun(game: nimber.Game, reason: string) Of rules that stay interpreted for long.
---@return fun(game: nimber.Game, spent: number, in_query: number, left: number): number, string?
return function(tell)
  return function(game, spent, in_query, left)
    local stats = game:stats()
    if stats.native then return spent + BUILD_AFTER end
    if stats.reason and spent < TELL_AFTER then return TELL_AFTER end
    if stats.reason then
      if tell then tell(game, stats.reason) end
      return math.huge
    end
    if spent < BUILD_AFTER then
      return BUILD_AFTER, os and left >= LEFT_TO_LOOK and look_into_cache(game) or nil
    end
    local may_wait = in_query >= BUILD_AFTER and left >= LEFT_TO_WAIT
    return spent + POLL_EVERY, try(game, may_wait and "wait" or "start")
  end
end
