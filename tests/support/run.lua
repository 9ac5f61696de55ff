-- Runs one LuaUnit file: run.lua FILE [PATTERN]. The file defines global `Test…` tables or `test…`
-- functions, or returns a table of tests. It prints "N passed, N failed" last.

local luaunit = require "luaunit"

local path, pattern = arg[1], arg[2]

-- LuaUnit's own exit status is 0 after exactly 256 failures and after no tests, so a file's closing
-- `os.exit(luaunit.LuaUnit.run())` is disarmed, and the verdict comes from the counts.
local exit, run = os.exit, luaunit.LuaUnit.run
local function ignore() end
rawset(os, "exit", ignore)
luaunit.LuaUnit.run = ignore
local returned = dofile(path)
rawset(os, "exit", exit)
luaunit.LuaUnit.run = run
if type(returned) == "table" then _G["Test_" .. path:match "([%w_]+)%.lua$"] = returned end

local runner = luaunit.LuaUnit.new()
runner:runSuite("--output", "text", "--pattern", pattern or ".")

local result = runner.result
local failed = result.failureCount + result.errorCount
if result.selectedCount == 0 and not pattern then
  print(path .. " defines no tests")
  failed = 1
end
print(("%d passed, %d failed"):format(result.successCount, failed))
-- Closing the state runs the finalizers, so that the leak checker sees only real leaks.
os.exit(failed == 0, true)
