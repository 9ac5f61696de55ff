--- When nimber.game turns to the rule compiler. Setting these does not load it.
return {
  --- For a game that does not set `compile`.
  by_default = false,
  ---@type string? If set, why no game may be compiled.
  refusal = nil,
}
