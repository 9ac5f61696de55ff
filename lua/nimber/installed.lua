--- The libraries that nimber itself uses. Lua would also look for them in the current folder, whose
--- files may be anybody's, so these look only at absolute paths and beside nimber's own module.
local files = rawget(require "nimber.core", "files")

--- A searcher for a user's own modules must find nothing while `is_loading` is set.
local installed = { is_loading = false }

---@param templates string as in package.path
---@return string
local function absolute(templates)
  return (
    templates
      :gsub("[^;]+;?", function(template)
        return template:find "^/" and template or ""
      end)
      :gsub(";$", "")
  )
end

--- As package.cpath.
---@return string
function installed.cpath()
  local own_folder = files and files.own_path and files.own_path:match "^(.*/)nimber%.so$"
  return (own_folder and own_folder .. "?.so;" or "") .. absolute(package.cpath)
end

--- As `require`, for the module and all that it requires while it loads.
---@param name string
---@return any
function installed.require(name)
  local path, cpath, was_loading = package.path, package.cpath, installed.is_loading
  local _ <close> = setmetatable({}, {
    __close = function()
      package.path, package.cpath, installed.is_loading = path, cpath, was_loading
    end,
  })
  package.path, package.cpath, installed.is_loading = absolute(path), installed.cpath(), true
  return (require(name))
end

return installed
