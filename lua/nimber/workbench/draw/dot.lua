--- A game graph in Graphviz's language, and through Graphviz as SVG.
local core = require "nimber.core"
local errors = require "nimber.errors"
local palette = require "nimber.workbench.draw.palette"
local prose = require "nimber.prose"
local survey = require "nimber.workbench.tables.survey"
local text = require "nimber.workbench.draw.text"

local dot = {}

local LONGEST_NODE, LONGEST_LABEL, LONGEST_TITLE = 400, 24, 70
local OUTCOMES = { "loss", "win", "draw" }
local VERBS = { loss = "loses", win = "wins", draw = "draws" }

local OPENING = [[
digraph game {
  graph [fontname="Helvetica", fontsize=13, pad=0.2, nodesep=0.3, ranksep=0.45, label=<%s>];
  node [shape=box, style="rounded,filled", color="#666666", fontname="Courier", height=0.4];
  edge [color="#999999", fontcolor="#555555", fontname="Helvetica", fontsize=11, arrowsize=0.7];
  subgraph cluster_game {
    graph [label=%s, labelloc=t, fontsize=22, peripheries=0];]]

--- The position without its game's name, which the title gives.
---@param position nimber.Position
---@return string
local function caption(position)
  local shown, game = tostring(position), position.game
  if position.is_misere then shown = shown:gsub("%s%(misere%)$", "") end
  local name = game and (game.name or "game")
  if not name or shown:sub(1, #name) ~= name or not shown:find("^[\n({]", #name + 1) then
    return shown
  end
  shown = shown:sub(#name + 1)
  return shown:match "^\n(.*)" or shown:match "^%((.*)%)$" or shown
end

---@param node nimber.GraphNode
---@param question? nimber.Question
---@return string
local function node_line(node, question)
  local label = text.clip(caption(node.position), LONGEST_NODE)
  if question then
    label = ("%s\n%s %s"):format(label, survey.NOUNS[question], node.value or "-")
  end
  return ('    n%d [label=%s, fillcolor="%s", fontcolor="%s"%s];'):format(
    node.index,
    text.dot(label),
    palette.outcomes[node.outcome],
    node.outcome == "loss" and palette.blank or palette.ink,
    node.is_cut and ', style="rounded,filled,dashed"' or ""
  )
end

--- A label that only repeats the next state is left out.
---@param edge nimber.GraphEdge
---@return string
local function edge_line(edge)
  local move, attributes = edge.move, {}
  local state = move.to.state
  if state == nil or state == core.over or core.encode(state) ~= core.encode(move.label) then
    local label = type(move.label) == "string" and not move.part and move.label or prose.move(move)
    label = text.clip(label, LONGEST_LABEL)
      .. (move.points and (" (%+d)"):format(move.points) or "")
    attributes[1] = "label=" .. text.dot(" " .. label)
  end
  if edge.wins then
    table.insert(attributes, ('color="%s", fontcolor="%s"'):format(palette.accent, palette.accent))
    table.insert(attributes, "penwidth=2.5")
  end
  return ("    n%d -> n%d [%s];"):format(
    edge.from.index,
    edge.to.index,
    table.concat(attributes, ", ")
  )
end

--- None of it is a user's text.
---@param graph nimber.GameGraph
---@return string
local function legend(graph)
  local cells, is_used = { "<td>The player to move</td>" }, {}
  for _, node in ipairs(graph.nodes) do
    is_used[node.outcome] = true
  end
  for _, outcome in ipairs(OUTCOMES) do
    local ink = outcome == "loss" and palette.blank or palette.ink
    local cell = '<td bgcolor="%s"><font color="%s">%s</font></td>'
    cells[#cells + 1] = is_used[outcome]
        and cell:format(palette.outcomes[outcome], ink, VERBS[outcome])
      or nil
  end
  cells[#cells + 1] = ('<td><font color="%s"><b>Thick arrows win.</b></font></td>'):format(
    palette.accent
  )
  local rows = "<tr>" .. table.concat(cells) .. "</tr>"
  if graph.is_cut then
    local more = graph.left_out and (", without %d of the first moves"):format(graph.left_out) or ""
    local note =
      '<tr><td colspan="%d">Cut at depth %d%s. Dashed positions have more moves.</td></tr>'
    rows = rows .. note:format(#cells, graph.depth, more)
  end
  return '<table border="0" cellspacing="4" cellpadding="4">' .. rows .. "</table>"
end

---@param graph nimber.GameGraph
---@param title string
---@return string
function dot.source(graph, title)
  local lines = { OPENING:format(legend(graph), text.dot(text.clip(title, LONGEST_TITLE))) }
  for _, node in ipairs(graph.nodes) do
    lines[#lines + 1] = node_line(node, graph.question)
  end
  for _, edge in ipairs(graph.edges) do
    lines[#lines + 1] = edge_line(edge)
  end
  return table.concat(lines, "\n") .. "\n  }\n}\n"
end

---@param source string
---@return string svg
function dot.render(source)
  local alternative = 'ask for DOT (--dot, or format = "dot")'
  local svg, log = require "nimber.graphviz"("dot", "-Tsvg", source, alternative)
  if not svg then errors.raise("unsupported", "the program dot has failed\n%s", log) end
  return svg --[[@as string]]
end

return dot
