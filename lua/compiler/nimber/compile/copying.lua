--- Recognizes loops that copy a table, however they are spelt, so that a block copy can stand for
--- them. It runs the body once on symbols, taking for granted that neither the key nor the value is
--- a table. If all that happens then is `copy[key] = value`, the loop is such a one. So the loop of
--- a recursive copy qualifies, for the innermost tables.
local infer = require "nimber.compile.infer"
local library = require "nimber.compile.library"

local KEY, VALUE, TYPE = "key", "value", "the type of either"
local MOST_STEPS = 100

---@class nimber.compile.Copying
---@field target? nimber.compile.Operand
---@field skips_tables? boolean It holds only for a table that has no tables in it.
---@field steps integer

--- One function's part in the run.
---@class nimber.compile.Trace
---@field unit nimber.compile.Unit
---@field symbols table<integer, string> By register.
---@field lowest integer The first register that may be assigned.
---@field found nimber.compile.Copying

local follow

---@param trace nimber.compile.Trace
---@param operand nimber.compile.Operand?
---@return string?
local function symbol_of(trace, operand)
  return operand and operand.register and trace.symbols[operand.register]
end

--- By operation: whether it is harmless, and the symbol of its first output or, for a test, whether
--- it holds.
---@type table<string, fun(trace: nimber.compile.Trace, i: nimber.compile.Instruction, ...): ...>
local STEP = {}

function STEP.nothing()
  return true
end

function STEP.copy(trace, instruction)
  return true, symbol_of(trace, instruction.inputs[1])
end

function STEP.get(_, _, _, effect)
  return effect.folded ~= nil
end

function STEP.test(trace, instruction, state)
  local left, right = table.unpack(instruction.inputs)
  if instruction.name ~= "equal" then return false end
  if symbol_of(trace, right) == TYPE then
    left, right = right, left
  end
  trace.found.skips_tables = true
  return symbol_of(trace, left) == TYPE and infer.fact(state, right).value == "table", false
end

function STEP.call(trace, instruction, state, effect)
  local argument = symbol_of(trace, instruction.inputs[2])
  if argument ~= KEY and argument ~= VALUE then return false end
  local builtin = library.builtins[infer.fact(state, instruction.inputs[1]).value]
  if builtin then return builtin.name == "type", TYPE end
  if not effect.callee or effect.callee.prototype.parameters == 0 then return false end
  local inner =
    { unit = effect.callee, symbols = { [0] = argument }, lowest = 0, found = trace.found }
  return follow(inner, 1)
end

function STEP.set(trace, instruction)
  local target, key, value = table.unpack(instruction.inputs)
  local is_outside = target.register ~= nil and target.register < trace.lowest
  local is_first = not trace.found.target
  trace.found.target = target
  return is_first
    and is_outside
    and symbol_of(trace, key) == KEY
    and symbol_of(trace, value) == VALUE
end

--- Runs from `pc` until it comes to `stop`, or without one until the function returns.
---@param trace nimber.compile.Trace
---@param pc integer
---@param stop? integer
---@return boolean is_harmless
---@return string? result
function follow(trace, pc, stop)
  local inference = infer.unit(trace.unit)
  while pc ~= stop do
    local instruction, effect = trace.unit.code[pc], inference.effects[pc]
    trace.found.steps = trace.found.steps + 1
    if not effect or trace.found.steps > MOST_STEPS then return false end
    if instruction.op == "return" then return not stop, symbol_of(trace, instruction.inputs[1]) end
    local step = STEP[instruction.op]
    if not step then return false end
    local is_harmless, result = step(trace, instruction, inference.states[pc], effect)
    if not is_harmless then return false end
    for index, register in ipairs(instruction.outputs) do
      if register < trace.lowest then return false end
      trace.symbols[register] = index == 1 and result or nil
    end
    local jumps = instruction.leaves or instruction.op == "test" and result == instruction.jumps_if
    pc = jumps and instruction.jump or pc + 1
    if stop and pc > stop then return false end
  end
  return true
end

---@param unit nimber.compile.Unit
---@param pc integer Of the start of a generic loop.
---@return nimber.compile.Copying?
return function(unit, pc)
  local step = unit.code[pc].jump --[[@as integer]]
  local key, value = table.unpack(unit.code[step].outputs)
  if not value then return nil end
  local found = { steps = 0 }
  local trace =
    { unit = unit, symbols = { [key] = KEY, [value] = VALUE }, lowest = key, found = found }
  return follow(trace, pc + 1, step) and found.target and found or nil
end
