-- Graph files as people save them.
require "nimber"
local read = require "nimber.graph_file"
local support = require "support"

local same = support.assert_same

local STAR = { vertices = 4, edges = { { 1, 2 }, { 1, 3 }, { 1, 4 } } }

TestGraphFile = {}

function TestGraphFile.test_forms_of_one_graph()
  for _, text in ipairs {
    "1 2\n1 3\n1 4",
    "\xEF\xBB\xBF1,2\r\n1,3\r\n\r\n1,4\r\n",
    "1\t2\r1\t3\r1\t4\r",
    'A star with 3 edges\n\n"Source";"Target"\n"1";"2"\n1;3;\n;;\n1.0;04\n',
    "# comment\n% another\n1 -- 2;\n1-3\n(1, 4)  # the last\n",
    "1 2 {}\n1 3 {}\n1 4 {}\n",
    "c DIMACS\np edge 4 3\ne 1 2\ne 1 3\nE 1 4\n",
    "p edge 4 \t3\ne 1 2\ne 1 3\ne 1 4\n",
    "１,2\n1,3\n1,4\n",
    "Source,Target,Weight\n1,2,0.5\n1,3,7\n1,4,\n",
    "Cs\r\n",
    ">>graph6<<Cs\n\n",
    "\xFF\xFE" .. ("1 2\n1 3\n1 4\n"):gsub(".", "%0\0"),
  } do
    same({ text, read(text, "star") }, { text, STAR })
  end
end

function TestGraphFile.test_vertices_keep_their_names()
  same(
    read("0 7\n7 3\n5\n", "file"),
    { vertices = 4, edges = { { 1, 4 }, { 4, 2 } }, names = { 0, 3, 5, 7 } }
  )
  local cities = read('from,to\nNew York,"Paris, TX"\nOslo,New York\n', "file")
  same(cities.names, { "New York", "Paris, TX", "Oslo" })
  same(cities.edges, { { 1, 2 }, { 3, 1 } })
  same(read("u v\nv w\n", "file").names, { "u", "v", "w" })
  same(read("node1 node2\nnode2 node3\n", "file").names, { "node1", "node2", "node3" })
end

function TestGraphFile.test_what_is_unclear_is_refused()
  for text, message in pairs {
    [""] = "g.txt: there is no graph",
    ["1 2\n\n1 2 0.5\n"] = 'g.txt: line 3, "1 2 0.5": expected the two ends',
    ["1 2\n2 x\n"] = "all whole numbers or all names",
    ["1 x\n1 2\n"] = "line 1",
    ["1,2\n,3\n"] = "first entry is empty",
    ["1,2\n#N/A,3\n"] = "a spreadsheet left an error",
    ['a,"b\nc",d\n'] = "a quote is not closed",
    ["x 1\n1 2\n"] = "line 1",
    ["-1 2\n1 2\n"] = "line 1",
    ["4 3\n1 2\n1 3\n1 4\n"] = "may be the size of the graph",
    ["5\n1 2\n"] = "may be the size of the graph",
    ["p edge 2 1\ne 1 3\n"] = "the vertices are 1..2",
    ["p edge 3 2\ne 1 3\n"] = "2 edges, but there are 1",
    ["Cs\nCr\n"] = "must hold one graph",
    ["1\t2\n2\t#N/A\n"] = "a spreadsheet left an error",
    ["Oslo,Paris\nNew York\n"] = "one name or two",
    ["from,to,weight\n1,2,7\n4,,2\n"] = "its second entry is empty",
    ["Malm\u{F6},Oslo\nMalmo\u{308},Rome\n"] = "accents are written in two ways",
    ["Oslo,\nNew York,\n"] = "one name or two",
    ["Oslo,Paris\nOSLO,Rome\n"] = "Oslo and OSLO may be one vertex",
    [":Fa@x^\n"] = "sparse6",
    ["PK\3\4"] = "not a text file",
  } do
    support.assert_error("argument", message, read, text, "g.txt")
  end
end
