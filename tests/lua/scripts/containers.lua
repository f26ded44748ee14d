local function join(container)
    local parts = {}
    for key, value in pairs(container) do parts[#parts + 1] = key .. "=" .. tostring(value) end
    return table.concat(parts, " ")
end

local words = hero.words
hero.words = { "b", "d" }
words[#words + 1] = "e"
assert(words:insert(1, "a") == "a")
table.insert(words, 3, "c")
assert(#words == 5 and table.concat(words) == "abcde" and words[2.0] == "b")
assert(words[0] == nil and words[6] == nil and words[math.mininteger] == nil)
words:remove(1)
assert(table.remove(words) == "e" and join(words) == "1=b 2=c 3=d")
words[1] = nil
assert(join(words) == "1=nil 2=c 3=d")
fails("Hero.words[5]: the index is out of range", function() words[5] = "x" end)
fails("Hero.words[0]", function() words[0] = "x" end)
fails("Hero.words[4]", words.remove, words, 4)
fails("Hero.words: cannot insert at 5", words.insert, words, 5, "x")
fails("an element needs an index", function() return words.first end)
fails("is not an index", function() return words[1.5] end)
fails("keys 1 to 2", function() hero.words = { "a", b = "c" } end)
fails("negative", words.resize, words, -1)
fails("sequence expected", refl.append, hero, 1)
words:resize(1)
assert(#words == 1)
words:clear()
assert(#words == 0)

hero.grid = { { 1, 2, 3 }, { 4, 5, 6 } }
hero.grid[2][3] = 9
assert(#hero.grid == 2 and join(hero.grid[2]) == "1=4 2=5 3=9")
fails("Hero.grid[2][1]: 10", function() hero.grid[2][1] = 10 end)
fails("Hero.grid[3]", function() hero.grid[3] = { 1, 2, 3 } end)
fails("Hero.grid", hero.grid.append, hero.grid)

hero.bag = { { name = "axe" }, T.Item { name = "bow", marks = { 7 } } }
hero.bag:append().count = 3
hero.bag:append(hero.bag[1])
local names = ""
for _, item in ipairs(hero.bag) do names = names .. item.name .. item.count end
assert(names == "axe1bow1rope3axe1" and hero.bag[2].marks[1] == 7)
fails("Hero.bag[2].count: 100", function() hero.bag[2].count = 100 end)
fails("Hero.bag[2].count: 100", function() hero.bag = { {}, { count = 100 } } end)
fails("Hero.bag: [2]: name: cannot", function() hero.bag = { {}, { name = print } } end)
assert(#hero.bag == 4)

hero.chest = { gold = { count = 9 } }
hero.chest["old map"] = { name = "map" }
hero.chest.clear = {}
assert(#hero.chest == 3 and hero.chest.gold.count == 9 and hero.chest.silver == nil)
fails('Hero.chest["old map"].count', function() hero.chest["old map"].count = -1 end)
fails("the key must be a string", function() return hero.chest[1] end)
local seen = ""
for key in pairs(hero.chest) do
    seen = seen .. key .. ","
    hero.chest[key], hero.chest.clear = nil, nil
end
assert(seen == "gold,old map," and #hero.chest == 0)

hero.spots = { [0] = { 1, 2, 3 } }
hero.spots[-4] = { x = 8 }
assert(join(hero.spots) == "0={x: 1.0, y: 2.0, z: 3.0} -4={x: 8.0, y: 0.0, z: 0.0}")
fails("Hero.spots[0].y", function() hero.spots[0].y = 101 end)
fails("[7].y", function() hero.spots = { [7] = { y = 101 } } end)
refl.remove(hero.spots, 0)
assert(#hero.spots == 1)
refl.clear(hero.spots)
assert(#hero.spots == 0)

hero.scores = { BLUE = 2 }
hero.scores.RED = 1
assert(join(hero.scores) == "BLUE=2 RED=1" and hero.scores[5] == 2)
