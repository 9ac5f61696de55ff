--- Reading and writing the lines of a certificate. The path "-" is a standard stream.
local core = require "nimber.core"
local errors = require "nimber.errors"
local decoder = require("nimber.input.text").decoder

local files, terminal = rawget(core, "files"), rawget(core, "terminal")

local file = {}

local CHUNK_BYTES = 1 << 16

---@param action string
---@param path string
---@param reason? string which may begin with a file's name
local function fail(action, path, reason)
  local cause = tostring(reason):gsub("^.*: ", "")
  error(core.error("storage", ("cannot %s %s: %s"):format(action, path, cause)))
end

--- Reads in chunks, so that the limits also hold for a file that is one endless line.
---@param path string
---@param take fun(text: string): boolean? true if it needs no more
---@return string? problem
local function read_chunks(path, take)
  local stream, reason = io.open(path == "-" and "/dev/stdin" or path, "rb")
  local _ <close> = stream
  local decode = decoder()
  while stream and not reason do
    local chunk
    chunk, reason = stream:read(CHUNK_BYTES)
    if reason then break end
    local is_text, text = pcall(decode, chunk)
    if not is_text and not errors.has_code(text, "argument") then error(text, 0) end
    if not is_text then return tostring(text) end
    if take(text) or not chunk then return nil end
  end
  return tostring(reason)
end

--- Whatever an editor or a mail program does to line ends and blank lines is undone.
---@param path string
---@param check fun() raises at a limit
---@return string[]
function file.read(path, check)
  local chunks, lines = {}, {}
  local problem = read_chunks(path, function(text)
    chunks[#chunks + 1] = text
    check()
  end)
  if problem then fail("read", path, problem) end
  for line in table.concat(chunks):gmatch "[^%s][^\r\n]*" do
    lines[#lines + 1] = line:match "^.*%S"
    check()
  end
  return lines
end

--- Whether nothing is lost with the file: it is empty, or a certificate in any format.
---@param path string
---@return boolean
local function is_replaceable(path)
  local head
  read_chunks(path, function(text)
    head = text
    return true
  end)
  return head == ""
    or head ~= nil and (head .. "\n"):find "^%s*nimber certificate %d+[ \t]*[\r\n]" ~= nil
end

--- Raises if a certificate must not be written there.
---@param path string
---@return "missing"|"output"|"file"|"other"
function file.check_target(path)
  if path == "-" then return "output" end
  if not files then fail("write", path, "there are no files here") end
  local kind, reason = files.kind(path)
  if not kind then fail("write", path, reason) end
  if kind == "file" and not is_replaceable(path) then
    fail("write", path, "it exists and is not a certificate. Name another file, or remove it")
  end
  return kind
end

---@param stream file*
---@param lines string[]
---@return any done
---@return string? reason
local function write_stream(stream, lines)
  local is_shown = terminal and terminal.is_terminal(stream)
  for _, line in ipairs(lines) do
    local done, reason = stream:write(is_shown and core.printable(line) or line, "\n")
    if not done then return nil, reason end
  end
  return stream:flush()
end

--- An older certificate stays whole until the new one is.
---@param path string
---@param lines string[]
function file.write(path, lines)
  local kind = file.check_target(path)
  local done, reason
  if kind == "output" then
    done, reason = write_stream(io.stdout, lines)
  elseif kind == "other" then
    done, reason = io.open(path, "wb")
    local stream <close> = done
    if stream then
      done, reason = write_stream(stream, lines)
    end
  else
    done, reason = files.replace(path, lines)
  end
  if not done then fail("write", path, reason) end
end

return file
