--- A sweep: every case that the book lacks is solved, and then the table is printed from the book.
local book = require "nimber.book"
local coordinate = require "nimber.command.sweep.coordinator"
local core = require "nimber.core"
local protocol = require "nimber.command.sweep.protocol"
local source = require "nimber.source"
local status = require "nimber.command.status"
local subject = require "nimber.command.sweep.subject"
local transport = require "nimber.command.sweep.transport"

local MOST_LOCAL_WORKERS = 1000
local PAGE_CASES = 500
-- A short time limit for each case must not end the sweep at another process's ordinary write.
local LEAST_LOCK_SECONDS = 2

--- Solves what is missing. Returns every case, in order.
---@param hub nimber.Hub
---@param results nimber.Results
---@param cases nimber.Cases
---@return nimber.Spool
local function solve(hub, results, cases)
  local spool, skipped = require "nimber.command.sweep.spool"(), 0
  local meter <close> = require "nimber.command.sweep.meter"(cases.count)
  local function tick()
    meter.show(results.solved, skipped)
  end
  local function next_missing()
    for arguments in cases.next do
      local solved = results.solved
      local case, is_missing = results:look_up(arguments)
      spool:add(protocol.write("-", { arguments, case.rules, case.topic, case.key }))
      if is_missing then return case end
      if results.solved == solved then skipped = skipped + 1 end
      tick()
    end
  end
  coordinate(hub, results, next_missing, tick)
  return spool
end

--- The book is read a page at a time, and is free for others while the page is printed.
---@param results nimber.Results
---@param spool nimber.Spool
---@param report nimber.Report
local function print_rows(results, spool, report)
  local next_entry = spool:each()
  for first = 1, spool.count, PAGE_CASES do
    local page = {}
    results.file:sql "BEGIN"
    for index = 1, math.min(PAGE_CASES, spool.count - first + 1) do
      local _, fields = protocol.read(next_entry() or "")
      local case = { arguments = fields[1], rules = fields[2], topic = fields[3], key = fields[4] }
      page[index] = { case.arguments, results:stored_answer(case) or results:failure(case) }
    end
    results.file:sql "COMMIT"
    for _, row in ipairs(page) do
      local arguments, result = core.decode(row[1]), row[2]
      if type(result) == "string" then
        report:answer(arguments, core.decode(result))
      else
        report:fail(arguments, result or { message = "it has gone from the book" })
      end
    end
  end
end

---@param options table
---@param cases nimber.Cases
---@return nimber.Hub
local function local_hub(options, cases)
  local workers = options.workers or math.max(1, core.processors() // (options.threads or 1))
  if workers > MOST_LOCAL_WORKERS then
    status.wrong_usage("--workers is past the limit of %d", MOST_LOCAL_WORKERS)
  end
  return transport.local_hub(math.min(workers, cases.count))
end

---@param options table
---@return integer status
return function(options)
  local line, hub = transport.join()
  if line then
    if line.is_rank then
      transport.keep_worker(line)
    else
      require "nimber.command.sweep.worker"(line, options)
    end
    return status.ANSWER
  end
  options.is_under_mpi = hub ~= nil or os.getenv "OMPI_COMM_WORLD_SIZE" ~= nil
  local about = status.blaming_usage(subject.open, options)
  local cases = require "nimber.command.sweep.cases"(about, options)
  local report = require "nimber.command.sweep.report"(about, cases, options)
  hub = hub or local_hub(options, cases)
  local seconds = options.seconds and math.max(options.seconds, LEAST_LOCK_SECONDS)
  local file <close> = status.blaming_usage(book.open, options.book_path, true, seconds)
  local results = require "nimber.command.sweep.results"(file, about, options)
  local ok, result = pcall(source.batch, about.origin, solve, hub, results, cases)
  if not ok and core.processes.is_terminated() and core.type(result) == "error" then
    status.fail(protocol.TERMINATED, "%s", result)
  end
  if not ok then error(result, 0) end
  print_rows(results, result, report)
  return report:finish(cases.count, results.solved)
end
