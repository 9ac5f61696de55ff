-- Pools and books. Release 0.1.0 wrote tests/fixtures/pools.book, which is never made again.

local books = require "support.books"
local core = require "nimber.core"
local nimber = require "nimber"
local support = require "support"

local labels, same = support.labels, support.assert_same

-- The book has the winning picks of each, and the Grundy values of the last two.
local POOLS = {
  { items = 22, target = 163 },
  { items = 22, target = 167, misere = true },
  { items = 40, target = 132, exact = true, misere = true },
  { items = 9, copies = 4, target = 101 },
  { items = { 300, 5, 5, 70, 1000, 21, 22, 23, 64, 65 }, copies = 2, target = 1524, exact = true },
  { items = 18, target = 101 },
  { items = 18, target = 101, misere = true },
}

local function answers(index, start, limits)
  return { labels(start:winning_moves(limits)), index > #POOLS - 2 and start:grundy(limits) }
end

TestBooks = {}

function TestBooks.setUp()
  books.needs "sqlite"
end

function TestBooks.test_a_book_of_the_first_release_spares_every_sweep()
  local bytes = support.read_file(support.root .. "/tests/fixtures/pools.book")
  local path = support.temporary_directory():write("copy.book", bytes)
  for index, pool in ipairs(POOLS) do
    local expected = answers(index, nimber.pool(pool)())
    local game = nimber.pool(pool):book(path)
    local before = core.examined()
    same(answers(index, game()), expected)
    same(core.examined() - before < 100, true)
    game:book(false)
  end
end

-- Both conventions share the pool's part of a book, so their sequences must stay out of it.
function TestBooks.test_unlimited_copies_under_both_conventions()
  local path = support.temporary_directory().path .. "/endless.book"
  local pool = { items = { 3, 4000, 9001 }, copies = math.huge, target = 30011, exact = true }
  local plain = nimber.pool(pool)()
  for _ = 1, 2 do
    local game = nimber.pool(pool):book(path)
    same(game():grundy(), nimber.subtraction(pool.items)(pool.target):grundy())
    same(game():misere():wins(), plain:misere():wins { shortcuts = false })
    game:book(false)
  end
end
