-- reference "pools.tsv" gives the rows of that file in tests/reference, each keyed by the header's
-- column names. A cell that is a decimal integer, `true` or `false` is converted, unless the second
-- argument is "text".

local files = require "support.files"

local BOOLEANS = { ["true"] = true, ["false"] = false }

local function convert(cell)
  if BOOLEANS[cell] ~= nil then return BOOLEANS[cell] end
  local integer = math.tointeger(tonumber(cell))
  return integer and tostring(integer) == cell and integer or cell
end

local function cells_of(line)
  local cells = {}
  for cell in (line .. "\t"):gmatch "([^\t]*)\t" do
    table.insert(cells, cell)
  end
  return cells
end

return function(name, mode)
  local path = ("%s/tests/reference/%s.tsv"):format(files.root, (name:gsub("%.tsv$", "")))
  local rows, header = {}, nil
  for line in files.read(path):gmatch "[^\r\n]+" do
    local is_comment = line:find "^#"
    if not is_comment and not header then
      header = cells_of(line)
    elseif not is_comment then
      local row = {}
      for column, cell in ipairs(cells_of(line)) do
        row[header[column]] = mode == "text" and cell or convert(cell)
      end
      table.insert(rows, row)
    end
  end
  assert(#rows > 0, path .. " has no rows")
  return rows
end
