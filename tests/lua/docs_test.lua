-- sanitizers: off
-- The examples in the README and the manual run, and give what the page says they give.

local luaunit = require "luaunit"
local run_page = require "support.docs"
local support = require "support"

TestDocs = {}

for _, directory in ipairs { support.root, support.root .. "/docs" } do
  for _, name in ipairs(support.list_files(directory, "%.md$")) do
    TestDocs["test_" .. name:gsub("%W", "_")] = function()
      local result = run_page(directory .. "/" .. name)
      if result.status ~= 0 then luaunit.fail("\n" .. result.stderr) end
    end
  end
end
