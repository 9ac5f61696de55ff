-- Completion for bash, from the grammar. The script that argparse writes knows nothing of games.

local modules = require "nimber.modules"

local SCRIPT = [=[
# Completion of nimber for bash.
_nimber() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
  local commands='$COMMANDS'
  local flags='' valued='' names='' given=0 index
  case $command in
$CASES
  esac
  for ((index = 2; index < COMP_CWORD; index++)); do
    if [[ " $valued " == *" ${COMP_WORDS[index]} "* ]]; then
      ((++index < COMP_CWORD)) || { COMPREPLY=(); return; }
    elif [[ ${COMP_WORDS[index]} != --* ]]; then
      given=1
    fi
  done
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W "$commands $ROOT_FLAGS" -- "$word")
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$word")
  elif ((given == 0)) && [[ $names ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$names" -- "$word" && compgen -f -X '!*.lua' -- "$word")
  else
    COMPREPLY=()
  fi
}
complete -o default -o filenames -F _nimber nimber
]=]

---@param grammar table An argparse command.
---@param least_arguments integer
---@return string
local function flags_of(grammar, least_arguments)
  local flags = {}
  for _, option in ipairs(grammar._options) do
    if option._minargs >= least_arguments and not option._hidden then
      flags[#flags + 1] = option._aliases[#option._aliases]
    end
  end
  return table.concat(flags, " ")
end

---@param root table The argparse parser.
---@return string
return function(root)
  local names = { game = table.concat(modules.names "nimber.games", " "), command = "$commands" }
  local commands, cases = {}, {}
  for index, grammar in ipairs(root._commands) do
    commands[index] = grammar._name
    cases[index] = ("  %s)\n    flags='%s'\n    valued='%s'\n    names=\"%s\"\n    ;;"):format(
      grammar._name,
      flags_of(grammar, 0),
      flags_of(grammar, 1),
      names[grammar._arguments[1] and grammar._arguments[1]._name] or ""
    )
  end
  local parts = {
    COMMANDS = table.concat(commands, " "),
    CASES = table.concat(cases, "\n"),
    ROOT_FLAGS = flags_of(root, 0),
  }
  return (SCRIPT:gsub("%$([%u_]+)", parts))
end
