--- How a sweep's coordinator and its workers reach each other: by sockets, or by MPI.
local core = require "nimber.core"
local frames = require "nimber.command.sweep.frames"
local protocol = require "nimber.command.sweep.protocol"
local status = require "nimber.command.status"

local transport = {}

--- The coordinator's side. Workers are numbered from 1.
---@class nimber.Hub
---@field size integer how many workers it can have
---@field start fun(worker: integer) starts it, or starts it again once it is lost
---@field send fun(worker: integer, message: string)
--- Hands on what has come within so many seconds, and says whether anything did.
---@field poll fun(seconds: number, listener: nimber.Listener): boolean
---@field finish fun() ends the workers, all of which are idle

---@class nimber.Listener
---@field hear fun(self: nimber.Listener, worker: integer, message: string)
---@field lose fun(self: nimber.Listener, worker: integer, reason: string)

--- A worker's side.
---@class nimber.Line
---@field send fun(message: string)
---@field receive fun(): string? nil when there is no more to do
---@field neighbours integer the workers on this machine
---@field is_rank? boolean this process only passes messages between the line and its worker

local WORKER_VARIABLE = "NIMBER_SWEEP_WORKERS"
-- How the launchers of MPICH, Intel MPI, MVAPICH and Slurm tell a task how many there are.
local TASK_COUNTS = { "PMI_SIZE", "MPI_LOCALNRANKS", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS" }
local HEAD_BYTES = frames.HEAD_BYTES
local MOST_MESSAGES_AT_ONCE = 1000

--- Returns a function that gives a link's next message, and whether more have been read already.
---@param link nimber.Link
---@return fun(): string?, boolean?
local function reader_of(link)
  local bytes, at = "", 1
  local function have(count)
    local missing = count - (#bytes - at + 1)
    local more = missing > 0 and link:read(missing)
    if more then
      bytes, at = bytes:sub(at) .. more, 1
    end
    return missing <= 0 or more
  end
  return function()
    if not have(HEAD_BYTES) or not have(HEAD_BYTES + frames.size(bytes, at)) then return nil end
    local message
    message, at = frames.FORMAT:unpack(bytes, at)
    return message, at <= #bytes
  end
end

--- A worker is this very command again, with a variable that tells it so.
---@param size integer
---@return nimber.Link
local function spawn(size)
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  local link, reason =
    core.processes.spawn("env", WORKER_VARIABLE .. "=" .. size, table.unpack(arg, first))
  if not link then status.fail(status.FAILURE, "cannot start a worker: %s", reason) end
  return link --[[@as nimber.Link]]
end

---@param size integer
---@return nimber.Hub
function transport.local_hub(size)
  local links, readers = {}, {}
  return {
    size = size,
    start = function(worker)
      links[worker] = spawn(size)
      readers[worker] = reader_of(links[worker])
    end,
    send = function(worker, message)
      links[worker]:write(frames.wrap(message))
    end,
    poll = function(seconds, listener)
      local ready = core.processes.wait(links, seconds)
      for _, worker in ipairs(ready) do
        repeat
          local message, has_more = readers[worker]()
          if message then
            listener:hear(worker, message)
          else
            listener:lose(worker, links[worker]:close())
          end
        until not has_more
      end
      return #ready > 0
    end,
    finish = function()
      for _, link in ipairs(links) do
        link:close()
      end
    end,
  }
end

---@param neighbours integer
---@return nimber.Line
local function local_line(neighbours)
  local link = core.processes.parent()
  return {
    neighbours = neighbours,
    receive = reader_of(link),
    send = function(message)
      link:write(frames.wrap(message))
    end,
  }
end

--- An empty message ends a rank. When one is lost, MPI ends them all.
---@param mpi nimber.Mpi
---@param size integer
---@return nimber.Hub
local function mpi_hub(mpi, size)
  return {
    size = size,
    start = function() end,
    send = mpi.send,
    poll = function(seconds, listener)
      for count = 1, MOST_MESSAGES_AT_ONCE do
        local worker, message = mpi.receive(count == 1 and seconds or 0)
        if not worker or not message then return count > 1 end
        listener:hear(worker, message)
      end
      return true
    end,
    finish = function()
      for worker = 1, size do
        mpi.send(worker, "")
      end
      mpi.finish()
    end,
  }
end

---@param mpi nimber.Mpi
---@param neighbours integer
---@return nimber.Line
local function mpi_line(mpi, neighbours)
  return {
    neighbours = neighbours,
    is_rank = true,
    send = function(message)
      mpi.send(0, message)
    end,
    receive = function()
      local _, message = mpi.receive(math.huge)
      if message ~= "" then return message end
      mpi.finish()
      return nil
    end,
  }
end

--- MPI ends the whole job when a rank dies, so a rank leaves the solving to a child, and starts
--- another when a case has ended that one. A worker listens only after READY and LOAD.
---@param line nimber.Line
function transport.keep_worker(line)
  local link, read
  for message in line.receive do
    if not link then
      link = spawn(line.neighbours)
      read = reader_of(link)
    end
    link:write(frames.wrap(message))
    repeat
      local reply = read()
      if not reply then
        reply, link = protocol.write(protocol.LOST, { link:close() }), nil
      end
      line.send(reply)
      local kind = reply:sub(1, 1)
    until kind == protocol.READY or kind == protocol.LOAD or kind == protocol.LOST
  end
  if link then link:close() end
end

--- Tasks that cannot reach each other would each run the whole sweep.
local function refuse_other_launchers()
  for _, name in ipairs(TASK_COUNTS) do
    local tasks = tonumber(os.getenv(name) or "")
    if tasks and tasks > 1 then
      status.wrong_usage(
        "this sweep is one of %s tasks (%s) that cannot reach each other, so each would solve "
          .. "every case. Start it with Open MPI's mpirun, or with srun --mpi=pmix",
        tasks,
        name
      )
    end
  end
end

--- Finds this process's part: a worker gets its line, and rank 0 of several its hub.
---@return nimber.Line?
---@return nimber.Hub?
function transport.join()
  local neighbours = math.tointeger(tonumber(os.getenv(WORKER_VARIABLE) or ""))
  if neighbours then return local_line(neighbours) end
  local ranks = os.getenv "OMPI_COMM_WORLD_SIZE"
  if ranks == "1" then return nil end
  if not ranks and not os.getenv "PMIX_RANK" then return refuse_other_launchers() end
  ---@type nimber.Mpi
  local mpi = require "nimber.optional"("nimber.mpi", "a sweep under MPI", "Open MPI")
  local rank, size, on_machine = mpi.start()
  if rank > 0 then return mpi_line(mpi, on_machine) end
  if size > 1 then return nil, mpi_hub(mpi, size - 1) end
  mpi.finish()
  return refuse_other_launchers()
end

return transport
