--- The rules `picture` and `describe` of games whose definition cannot hold them.
---@type table<nimber.Game, { picture: function?, describe: function? }>
return setmetatable({}, { __mode = "k" })
