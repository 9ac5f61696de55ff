--- A thermograph as SVG. As is the custom, values grow to the left, and temperatures upward.
local text = require "nimber.workbench.draw.text"

local WIDTH, HEIGHT, MARGIN, TOP, BOTTOM = 640, 440, 80, 70, 370
local LONGEST_TITLE, LONGEST_LABEL, LABEL_GAP = 52, 12, 18
local LEFT, RIGHT, INK, FAINT = "#0072b2", "#d55e00", "#222222", "#cccccc"

---@param number nimber.Value
---@return number
local function float(number)
  local numerator, denominator = tostring(number):match "^([^/]+)/?(.*)"
  return tonumber(numerator .. ".0") / (tonumber(denominator) or 1)
end

---@param value nimber.Value
---@param title? string
---@return string
return function(value, title)
  local graph = value:thermograph()
  local high, low = graph.left[1].value, graph.right[1].value
  local foot = graph.temperature < 0 and graph.left[1].temperature or graph.temperature
  local span, hottest = float(high - low), foot <= 0 and 1 or 1.3 * float(foot)
  local function x_of(number)
    return span == 0 and WIDTH / 2 or MARGIN + float(high - number) / span * (WIDTH - 2 * MARGIN)
  end
  local function y_of(temperature)
    return BOTTOM - float(temperature) / hottest * (BOTTOM - TOP)
  end

  local marks = {}
  local function add(format, ...)
    marks[#marks + 1] = format:format(...)
  end
  local function label(x, y, anchor, words, size)
    local format = '<text x="%.1f" y="%.1f" text-anchor="%s" font-size="%d" fill="%s">%s</text>'
    add(format, x, y, anchor, size or 15, INK, text.xml(words))
  end
  local function line(x1, y1, x2, y2, colour, width)
    local format = '<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="%d"'
    add(format .. ' stroke-linecap="round" fill="none"/>', x1, y1, x2, y2, colour, width)
  end
  -- A label that would cover an earlier one is left out.
  local function numbering(gap, write)
    local taken = {}
    return function(at, number)
      for _, other in ipairs(taken) do
        if math.abs(other - at) < gap then return end
      end
      taken[#taken + 1] = at
      write(at, text.clip(tostring(number), LONGEST_LABEL))
    end
  end
  local number_value = numbering(3 * LABEL_GAP, function(x, words)
    line(x, BOTTOM, x, BOTTOM + 6, INK, 1)
    label(x, BOTTOM + 24, "middle", words)
  end)
  local number_temperature = numbering(LABEL_GAP, function(y, words)
    line(MARGIN - 16, y, WIDTH - MARGIN + 16, y, FAINT, 1)
    label(MARGIN - 22, y + 5, "end", words)
  end)

  title = text.clip(title or ("Thermograph of " .. tostring(value):sub(1, 99)), LONGEST_TITLE)
  local head = '<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d"'
  add(head .. ' role="img" font-family="sans-serif">', WIDTH, HEIGHT, WIDTH, HEIGHT)
  add("<title>%s</title>", text.xml(title))
  add('<rect width="%d" height="%d" fill="#ffffff"/>', WIDTH, HEIGHT)
  label(WIDTH / 2, 34, "middle", title, 19)
  number_temperature(y_of(foot), foot)
  for _, number in ipairs { high, low, graph.mean } do
    number_value(x_of(number), number)
  end
  for _, wall in ipairs { graph.left, graph.right } do
    for _, corner in ipairs(wall) do
      number_temperature(y_of(corner.temperature), corner.temperature)
    end
  end
  line(MARGIN - 16, BOTTOM, WIDTH - MARGIN + 16, BOTTOM, INK, 1)
  for side, wall in ipairs { graph.left, graph.right } do
    for index, corner in ipairs(wall) do
      local after = wall[index + 1] or { value = graph.mean, temperature = foot }
      local x, y = x_of(corner.value), y_of(corner.temperature)
      line(x, y, x_of(after.value), y_of(after.temperature), side == 1 and LEFT or RIGHT, 3)
    end
  end
  line(x_of(graph.mean), y_of(foot), x_of(graph.mean), TOP, INK, 3)
  local summary = ("mean %s, temperature %s"):format(graph.mean, graph.temperature)
  label(WIDTH / 2, HEIGHT - 16, "middle", text.clip(summary, LONGEST_TITLE))
  return table.concat(marks, "\n") .. "\n</svg>\n"
end
