-- sanitizers: off
-- The examples in the manual give what the page says they give, and its links lead somewhere.

local luaunit = require "luaunit"
local run_page = require "support.docs"
local support = require "support"

local function prose_of(path)
  return (support.read_file(path):gsub("```.-```", ""))
end

-- GitHub's anchor for a heading is in lower case, without punctuation, and has hyphens for spaces.
local function has_anchor(path, anchor)
  for heading in prose_of(path):gmatch "\n#+ ([^\n]+)" do
    if heading:lower():gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

local function check_links(path)
  for file, anchor in prose_of(path):gmatch "%]%(([%w_./]*)#?([^:)]*)%)" do
    local target = file == "" and path or path:gsub("[^/]*$", "") .. file
    assert(io.open(target)):close()
    luaunit.assertTrue(anchor == "" or has_anchor(target, anchor), file .. " has no #" .. anchor)
  end
end

TestDocs = {}

for name in support.run("find README.md CHANGELOG.md docs -name '*.md'").stdout:gmatch "[^\n]+" do
  local path = support.root .. "/" .. name
  TestDocs["test_" .. name:gsub("%W", "_")] = function()
    check_links(path)
    if name:find "large_games" then support.skip_without_compiler() end
    local result = run_page(path)
    if result.status ~= 0 then luaunit.fail("\n" .. result.stderr) end
  end
end
