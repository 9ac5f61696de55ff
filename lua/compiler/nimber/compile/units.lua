--- The Lua functions of a build. Each becomes one C function.
local bytecode = require "nimber.compile.bytecode"
local liveness = require "nimber.compile.liveness"
local lower = require "nimber.compile.lower"
local peephole = require "nimber.compile.peephole"

--- What the units of one build share.
---@class nimber.compile.Build
---@field units table<function, nimber.compile.Unit> By the function that they came from.
---@field changed table<table, boolean> The outside tables that they assign to.

---@class nimber.compile.Unit
---@field prototype nimber.compile.Prototype
---@field code nimber.compile.Instruction[]
---@field live nimber.compile.Registers[]
---@field upvalues nimber.compile.Operand[]
---@field children table<integer, nimber.compile.Unit>
---@field all nimber.compile.Build
---@field gets_move? boolean Its second argument is `move`.
---@field is_optional? boolean Only a table leads to it, as to a method, so it may never run.
---@field inference? nimber.compile.Inference

local units = {}

---@param all nimber.compile.Build
---@param prototype nimber.compile.Prototype
---@param upvalues nimber.compile.Operand[]
---@return nimber.compile.Unit
local function new_unit(all, prototype, upvalues)
  local code = peephole(lower(prototype, upvalues))
  return {
    prototype = prototype,
    code = code,
    live = liveness(code),
    upvalues = upvalues,
    children = {},
    all = all,
  }
end

--- A unit of its own for a function that exists already. Its upvalues count as fixed.
---@param all nimber.compile.Build
---@param lua_function function
---@return nimber.compile.Unit
function units.fresh(all, lua_function)
  local prototype, upvalues = bytecode(lua_function), {}
  for index = 1, #prototype.upvalues do
    local name, value = debug.getupvalue(lua_function, index)
    upvalues[index] = { value = value, name = name }
  end
  return new_unit(all, prototype, upvalues)
end

--- The unit that all callers of the function share.
---@param all nimber.compile.Build
---@param lua_function function
---@return nimber.compile.Unit
function units.of(all, lua_function)
  all.units[lua_function] = all.units[lua_function] or units.fresh(all, lua_function)
  return all.units[lua_function]
end

--- The unit of the closures that an instruction makes. They reach variables through cells.
---@param parent nimber.compile.Unit
---@param closure nimber.compile.Instruction
---@return nimber.compile.Unit
function units.child(parent, closure)
  local number = closure.number --[[@as integer]]
  if not parent.children[number] then
    local upvalues = {}
    for index, input in ipairs(closure.inputs) do
      upvalues[index] = (input.register or input.cell) and { cell = index - 1 } or input
    end
    parent.children[number] = new_unit(parent.all, parent.prototype.children[number], upvalues)
  end
  return parent.children[number]
end

--- Whether the unit, or a closure inside it, assigns to one of its cells.
---@param unit nimber.compile.Unit
---@param cell integer
---@return boolean
function units.assigns(unit, cell)
  for _, instruction in ipairs(unit.code) do
    if instruction.op == "set_cell" and instruction.inputs[1].cell == cell then return true end
    for index, input in ipairs(instruction.op == "closure" and instruction.inputs or {}) do
      if input.cell == cell and units.assigns(units.child(unit, instruction), index - 1) then
        return true
      end
    end
  end
  return false
end

--- "file:line:", as in Lua's messages.
---@param unit nimber.compile.Unit
---@param pc integer 0 for the function's heading.
---@return string
function units.site(unit, pc)
  local prototype = unit.prototype
  return ("%s:%d:"):format(prototype.source, prototype.lines[pc] or prototype.first_line)
end

return units
