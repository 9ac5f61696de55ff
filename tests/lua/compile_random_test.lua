-- Random rules, compiled under UBSan, against the interpreter.
-- For a long run: NIMBER_RANDOM_RULES=2000 make test ONLY=compile_random TEST_SECONDS=3600

local compiling = require "support.compiling"
local luaunit = require "luaunit"
local nimber = require "nimber"
local random_rules = require "support.random_rules"
local support = require "support"

local RULES = tonumber(os.getenv "NIMBER_RANDOM_RULES") or 4
local FIRST_SEED = tonumber(os.getenv "NIMBER_RANDOM_SEED") or (support.sanitized and 3000 or 0)
-- Short builds are optimized and long ones are not, so both are made.
local BUILD_SIZES = { 1, 3, 16 }

local INTEGERS = { 0, 1, -1, 5, 64, 1000, math.maxinteger, math.mininteger }
local NUMBERS = { 0, 3, -7, 0.5, -0.0, 2.0 ^ 63, math.maxinteger, -math.huge, 0 / 0 }

local spell = compiling.spell

local function rule_of(programs)
  return function(case, move)
    programs[case[1]](INTEGERS[case[2]], NUMBERS[case[3]], function(...)
      move(0, spell(table.pack(...)))
    end)
  end
end

-- Lua itself does not say what these give.
local function is_refused(seen)
  return seen.code == "unsupported" and seen.message:find "the length of a table with holes"
end

local function check_build(seed, size, tally)
  local source = random_rules(seed, size)
  local programs = assert(load(source, "=seed " .. seed))(nimber, spell)
  local interpreted, compiled = compiling.both(rule_of(programs))
  for index in ipairs(programs) do
    for _ = 1, 12 do
      local case = { index, math.random(#INTEGERS), math.random(#NUMBERS) }
      local expected = compiling.observe(interpreted(case), "moves")
      local seen = compiling.observe(compiled(case), "moves")
      local kind = is_refused(seen) and "refusals" or seen.code and "errors" or "answers"
      tally[kind] = tally[kind] + 1
      if kind ~= "refusals" then
        support.assert_same(seen, expected, ("seed %d, case %s"):format(seed, nimber.format(case)))
      end
    end
  end
end

function test_random_rules_agree_with_the_interpreter()
  compiling.use_sanitizers(compiling.UNDEFINED)
  local tally = { answers = 0, errors = 0, refusals = 0 }
  local seed, left = FIRST_SEED, RULES
  while left > 0 do
    local size = BUILD_SIZES[seed % #BUILD_SIZES + 1]
    check_build(seed, size, tally)
    seed, left = seed + 1, left - size
  end
  print(nimber.format(tally))
  luaunit.assertTrue(tally.answers > tally.errors + tally.refusals)
end
