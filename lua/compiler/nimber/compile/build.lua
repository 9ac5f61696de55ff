--- Builds C text into a shared library, through a cache in the user's home.
---
--- NAME.so is a build, and NAME.c is its source followed by the digest of the build. A build is
--- used only if both agree with what is wanted, so neither a clash of names nor a damaged file is
--- ever loaded. Files are made in a directory of their own and renamed into place.
local core = require "nimber.core"
local errors = require "nimber.errors"

local system = core.toolchain

local build = {
  ---@type string? Overrides the environment.
  directory = nil,
  ---@type string[]? The compiler and its first arguments. Overrides the environment.
  compiler = nil,
  ---@type boolean? Builds the array search as soon as it starts, without waiting until that pays.
  is_eager = nil,
  ---@type boolean? Native code lists the moves that a user sees, even in its own order.
  lists_natively = nil,
}

local COMPILERS = { { "cc" }, { "gcc" }, { "clang" } }
local FLAGS = { "-std=c11", "-w", "-pipe", "-fPIC", "-shared", "-ffp-contract=off" }
-- Longer rules get less optimization, or the wait for it would outlast most searches.
local EFFORTS = {
  -- Vectors only slow down the copying of values.
  { most_instructions = 400, "-O2", "-fno-tree-vectorize", "-fno-tree-slp-vectorize" },
  { most_instructions = 1500, "-O1" },
  { most_instructions = math.huge, "-Og", "-DNC_COMPACT" },
}
local SHOWN_BYTES = 1000
local NO_COMPILER = "compiling needs a C compiler, and none was found (%s); "
  .. "install gcc or clang, or name one in NIMBER_CC"

---@param name string
---@return string?
local function variable(name)
  local value = os.getenv(name)
  return value and value:find "%S" and value or nil
end

--- Passes a result on, or raises the failure of a file operation.
---@generic T
---@param result T?
---@param reason? string
---@return T
local function stored(result, reason)
  if not result then
    errors.raise(
      "storage",
      "cannot keep compiled rules: %s; set XDG_CACHE_HOME to move them",
      reason
    )
  end
  return result
end

--- The XDG specification says to ignore a relative path.
---@return string
local function cache_directory()
  local base, home = variable "XDG_CACHE_HOME", variable "HOME"
  base = base and base:match "^/.*" or home and home .. "/.cache"
  local directory = build.directory or stored(base, "HOME is not set") .. "/nimber/compiled"
  stored(system.private_directory(directory))
  return directory
end

--- The commands to try in turn.
---@return string[][]
local function compilers()
  local words = {}
  for word in (variable "NIMBER_CC" or ""):gmatch "%S+" do
    table.insert(words, word)
  end
  return build.compiler and { build.compiler } or words[1] and { words } or COMPILERS
end

---@param path string
---@return string?
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

---@param path string
---@param text string
local function write(path, text)
  local file <close> = stored(io.open(path, "wb"))
  stored(file:write(text))
  stored(file:flush())
end

---@param source string
---@param library string
---@return string
local function record_of(source, library)
  return ("%s/* Built as %s. */\n"):format(source, core.digest(library))
end

---@param compiler string[]
---@param optimization string[]
---@param work string
---@return string[]
local function command_of(compiler, optimization, work)
  local command, files = {}, { "-o", work .. "/rules.so", work .. "/rules.c" }
  for _, words in ipairs { compiler, FLAGS, optimization, files } do
    table.move(words, 1, #words, #command + 1, command)
  end
  return command
end

--- A run of the C compiler, in a directory of its own.
---@class nimber.compile.Job
---@field source string
---@field stem string
---@field work? string Until it is over.
---@field program? string
---@field watch? fun(order: string): boolean?
local Job = {}
Job.__index = Job

--- By stem. Several games may want one build.
---@type table<string, nimber.compile.Job>
local running = {}

function Job:discard()
  if not self.work then return end
  if self.watch then self.watch "stop" end
  for _, name in ipairs { "/rules.c", "/rules.so", "/log", "" } do
    os.remove(self.work .. name)
  end
  self.work, running[self.stem] = nil, nil
end
Job.__gc, Job.__close = Job.discard, Job.discard

---@param optimization string[]
function Job:start(optimization)
  local work, reasons = assert(self.work), {}
  write(work .. "/rules.c", self.source)
  for index, compiler in ipairs(compilers()) do
    local command = command_of(compiler, optimization, work)
    self.program = compiler[1]
    self.watch, reasons[index] = system.start(work .. "/log", table.unpack(command))
    if self.watch then return end
  end
  error(core.error("unsupported", NO_COMPILER:format(table.concat(reasons, "; "))))
end

--- Puts the build into the cache if the compiler has ended, or raises what went wrong.
---@param waits boolean
---@return boolean is_over
function Job:finish(waits)
  local work = self.work
  if not work then return true end
  local succeeded = self.watch(waits and "wait" or "look")
  if succeeded == nil and not waits then return false end
  local _ <close> = self
  local library = succeeded and read(work .. "/rules.so")
  if not library then
    local output = (read(work .. "/log") or ""):sub(1, SHOWN_BYTES)
    errors.raise(
      "unsupported",
      "the C compiler %s did not build the rules\n%s",
      self.program,
      output
    )
  end
  ---@cast library string
  write(work .. "/rules.c", record_of(self.source, library))
  stored(os.rename(work .. "/rules.so", self.stem .. ".so"))
  stored(os.rename(work .. "/rules.c", self.stem .. ".c"))
  return true
end

---@param source string
---@param optimization string[]
---@param stem string
---@return nimber.compile.Job
local function job_for(source, optimization, stem)
  if running[stem] then return running[stem] end
  local work = stored(system.temporary_directory(stem .. "-"))
  local job = setmetatable({ source = source, stem = stem, work = work }, Job)
  local has_started, problem = pcall(job.start, job, optimization)
  if not has_started then
    job:discard()
    error(problem, 0)
  end
  running[stem] = job
  return job
end

--- For a build that the cache lacks: do without, start it and go on, or wait for it.
---@alias nimber.compile.Patience "none"|"start"|"wait"

---@param source string
---@param instructions integer How much Lua it came from.
---@param patience nimber.compile.Patience
---@return string? path Of the library.
---@return nimber.compile.Job? job Without a path, what is making it.
function build.library(source, instructions, patience)
  local level = 1
  while instructions > EFFORTS[level].most_instructions do
    level = level + 1
  end
  local optimization = EFFORTS[level]
  local command = table.concat(command_of(compilers()[1], optimization, "."), " ")
  source = ("/* For %s. Command %s. */\n%s"):format(
    system.architecture(),
    core.digest(command),
    source
  )
  local stem = cache_directory() .. "/" .. core.digest(source)
  local library = read(stem .. ".so")
  if not library or read(stem .. ".c") ~= record_of(source, library) then
    if patience == "none" and not running[stem] then return nil end
    local job = job_for(source, optimization, stem)
    if not job:finish(patience == "wait") then return nil, job end
  end
  return stem .. ".so"
end

return build
