-- Every release must read the book of format 1 in tests/fixtures, which is never made again.
local books = require "support.books"
local nimber = require "nimber"
local support = require "support"

local same = support.assert_same

local path

TestFormat = {}

function TestFormat.setUp()
  books.needs "sqlite"
  local bytes = support.read_file(support.root .. "/tests/fixtures/format1.book")
  path = support.temporary_directory():write("copy.book", bytes)
end

local function kayles(row, move)
  for taken = 1, 2 do
    for left = 0, (row - taken) // 2 do
      move(nimber.sum(left, row - taken - left))
    end
  end
end

-- The games with rules in Lua must stay as they are: the book has probes of them.
local function games()
  return {
    kayles = nimber.game { id = "kayles", version = 1, moves = kayles },
    heaps = nimber.game {
      id = "two heaps",
      version = "b",
      normalize = function(heaps)
        table.sort(heaps)
        return heaps
      end,
      split = function(heaps)
        return #heaps == 2 and { { heaps[1] }, { heaps[2] } } or { heaps }
      end,
      moves = function(heaps, move)
        for index, heap in ipairs(heaps) do
          for left = 0, heap - 1 do
            heaps[index] = left
            move(heaps)
          end
          heaps[index] = heap
        end
      end,
    },
    ring = nimber.game {
      id = "ring",
      version = 1,
      loopy = true,
      result = function(place)
        return place == 0 and "loss" or nil
      end,
      moves = function(place, move)
        move(place < 4 and place - 1 or 9 - place)
      end,
    },
    coins = nimber.game {
      id = "coins",
      version = 1,
      scoring = true,
      moves = function(row, move)
        if row == "" then return end
        move(row:sub(2), "left", tonumber(row:sub(1, 1)))
        move(row:sub(1, -2), "right", tonumber(row:sub(-1)))
      end,
    },
    pool = nimber.pool { items = 20, target = 151 },
    officers = nimber.octal "0.6",
    cram = nimber.games.cram(5, 6).game,
  }
end

local function answers(game, limits)
  return {
    game.kayles:values(0, 80, limits)[70],
    (game.kayles(4) + game.kayles(5)):misere():outcome(limits),
    game.kayles(6):misere():grundy(limits),
    (game.kayles(2) + game.kayles(100)):outcome(limits),
    game.heaps({ 6, 3 }):grundy(limits),
    game.ring(3):remoteness(limits),
    game.ring(4):outcome(limits),
    game.coins("1591"):score(limits),
    #game.pool():winning_moves(limits),
    game.officers(5000):grundy(limits),
    game.cram():grundy(limits),
  }
end

function TestFormat.test_its_facts_answer_without_a_search()
  local stored = games()
  for _, game in pairs(stored) do
    game:book(path)
  end
  local limits = { positions = 1 }
  same(answers(stored, limits), answers(games()))
  same(stored.officers:values(0, 3000, limits), games().officers:values(0, 3000))
end

-- The book has a search of this position that was cut short after 7,000 of 8,281 positions.
local function long_search()
  local function moves(place, move)
    if place[1] > 0 then move { place[1] - 1, place[2] } end
    if place[2] > 0 then move { place[1], place[2] - 1 } end
  end
  return nimber.game { id = "lattice", version = 1, moves = moves } { 90, 90 }
end

function TestFormat.test_its_unfinished_search_resumes()
  local position = long_search()
  position.game:book(path)
  same(position:remoteness { positions = 6000 }, 180)
end

function TestFormat.test_every_fact_is_intact_and_agrees_with_a_new_book()
  local fresh = path .. ".new"
  local new = games()
  for _, game in pairs(new) do
    game:book(fresh)
  end
  answers(new)
  for _, game in pairs(new) do
    game:book(false)
  end
  books.nimber(0, { "book", "merge", fresh, path })
  same(books.count(fresh, "games WHERE rules NOT LIKE 'sweep %'"), 8)
end

function TestFormat.test_its_sweeps_are_not_run_again()
  local pools = books.nimber(1, { "sweep", "can_i_win", "-1..10", 11, "--losing", "--book", path })
  same(pools.stdout, "5 11\n10 11\n")
  support.assert_contains(pools.stderr, "11 from the book")
  local periods = books.nimber(0, { "sweep", "octal", "0.77", "--query", "period", "--book", path })
  same(periods.stdout, '"0.77" 12 from 71, proved\n')
  support.assert_contains(periods.stderr, "1 from the book")
end
