local game = require "nimber.command.game"
local json = require "nimber.json"
local limits = require "nimber.command.limits"
local tables = require "nimber.command.tables"

---@type nimber.command.Command
return {
  summary = "Search for a formula that gives the outcomes or values.",
  description = "Fits the shortest Lua expression that it can find to the smaller cases of a "
    .. "table, and checks it on the others and on larger ones. That is no proof. It takes up to 10 "
    .. "seconds, or --seconds.",
  examples = {
    "nimber discover wythoff 0..40 0..40",
    "nimber discover laskers_nim 0..100 --grundy",
  },

  configure = function(parser)
    game.configure(parser)
    tables.configure_ranges(parser, "+")
    tables.configure_where(parser)
    parser:flag("--json", "Print one object, whose formula is null if none was found.")
    limits.configure(parser)
  end,

  run = function(options)
    limits.apply(options)
    local found, message = require("nimber.workbench.discover").run(tables.survey(options))
    if not options.json then return tables.write((found and found.message or message) .. "\n") end
    if not found then return tables.write '{"formula":null}\n' end
    found.guess, found.message = nil, nil
    tables.write(json.encode(setmetatable(found, nil)) .. "\n")
  end,
}
