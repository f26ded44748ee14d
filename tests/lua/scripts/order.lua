local function fill(text)
    hero.bag = {}
    for name in text:gmatch(".") do hero.bag:append { name = name, marks = { name:byte() } } end
end
local function names()
    local text = ""
    for _, item in ipairs(hero.bag) do
        assert(item.marks[1] == item.name:byte())
        text = text .. item.name
    end
    return text
end
local function by_name(a, b) return a.name < b.name end
local function name_of(item) return item.name end
local bag = hero.bag

do -- What would lose an element is refused before it changes anything.
    fill "cab"
    local other = T.Hero { bag = { { name = "x" } }, chest = { a = {}, b = { count = 2 } } }
    fails(":sort(f)", table.sort, bag, by_name)
    fails(":remove(i)", table.remove, bag, 1)
    fails("Hero.bag[3]: table.remove and nil would lose", table.remove, bag)
    fails(":insert(i, x)", table.insert, bag, 1, {})
    fails("refl.copy", table.move, bag, 1, 2, 2)
    fails("refl.copy", table.move, bag, 1, 3, 1, other.bag)
    fails(":swap(i, j)", function() bag[1], bag[3] = bag[3], bag[1] end)
    fails(":swap(i, j)", function() bag[1], other.bag[1] = other.bag[1], bag[1] end)
    fails("refl.copy", function() other.chest.a, other.chest.b = other.chest.b, other.chest.a end)
    fails(":swap(i, j)", function() hero.grid[1], hero.grid[2] = hero.grid[2], hero.grid[1] end)
    assert(names() == "cab" and #other.bag == 1 and other.bag[1].name == "x")
    assert(other.chest.a.count == 1 and other.chest.b.count == 2)

    table.move(bag, 1, 3, 2, other.bag)
    table.insert(bag, refl.copy(bag[1]))
    bag[2], bag[3] = refl.copy(bag[3]), refl.copy(bag[2])
    assert(names() == "cbac" and #other.bag == 4 and other.bag[4].name == "b")
    other.pet = { name = "cat" }
    other.bag[1] = other.pet
    assert(other.bag[1].name == "cat")
end

do -- Plain elements need none of that.
    hero.words = { "c", "a", "d", "b" }
    table.sort(hero.words)
    assert(table.remove(hero.words, 2) == "b" and table.concat(hero.words) == "acd")
    hero.words:sort(function(a, b) return a > b end)
    assert(table.concat(hero.words) == "dca")
    hero.words:sort()
    assert(table.concat(hero.words) == "acd")
    hero.words = {}
    hero.words:sort()
end

do -- Held elements and pointers follow a swap or a sort.
    fill "dbeac"
    local d, e, marks = bag[1], bag[3], bag[4].marks
    hero.held = bag[2]
    bag:swap(4, 1)
    bag:swap(2, 2)
    assert(names() == "abedc" and d == bag[4] and e == bag[3])
    bag:swap(2, 5)
    bag:sort(by_name)
    assert(names() == "abcde" and d.name == "d" and e.name == "e" and marks[1] == ("a"):byte())
    assert(hero.held == bag[2])
    bag[1].count, bag[3].count = 2, 2
    bag:sort(function(a, b) return a.count < b.count end)
    assert(names() == "bdeac", "it is stable")
    hero.grid = { { 1, 2, 3 }, { 4, 5, 6 } }
    local row = hero.grid[1]
    hero.grid:swap(1, 2)
    assert(hero.grid[1][1] == 4 and row[1] == 1)
end

do -- A sort or swap that fails changes nothing.
    fill "cba"
    local c = bag[1]
    fails("no element 4: the length is 3", bag.swap, bag, 1, 4)
    fails("no element 0", bag.swap, bag, 0, 1)
    fails("function expected", bag.sort, bag, 1)
    fails("attempt to compare", bag.sort, bag)
    fails("undecided", bag.sort, bag, function() error("undecided") end)
    refl.override(T.Item.use, function() bag:swap(1, 2) end)
    fails("a running function is using", c.use, c)
    refl.override(T.Item.use, nil)
    assert(names() == "cba" and c.name == "c")
    fill "ba"
    fails("changed while it was being sorted", bag.sort, bag, function() bag:swap(1, 2) end)
    fails("changed while it was being sorted", bag.sort, bag, function() F.swap_in_bag(0, 1) end)
    fails("places for", bag.sort, bag, function() F.insert_in_bag(#bag) end)
end

do -- Held elements follow what C code does through refl, in step with the script's own edits.
    fill "abcde"
    local a, b, c, marks, e = bag[1], bag[2], bag[3], bag[4].marks, bag[5]
    F.remove_from_bag(1)
    assert(c.name == "c" and bag[2].name == "c" and bag[3].name == "d")
    fails("the element has been removed", name_of, b)
    bag:insert(1)
    F.insert_in_bag(2)
    bag:swap(1, 5)
    bag:append()
    F.remove_from_bag(1)
    for _ = 1, 100 do F.insert_in_bag(#bag) end
    assert(marks[1] == ("d"):byte() and c.name == "c" and e.name == "e" and not refl.is_alive(a))
    F.swap_in_bag(0, 2)
    assert(not refl.is_alive(c) and e.name == "e")
    for _ = 1, 32 do F.insert_in_bag(0) end
    assert(e.name == "e")
    for _ = 1, 33 do F.insert_in_bag(0) end
    fails("lost track of", name_of, e)
    local first = bag[1]
    F.rob_hero()
    F.insert_in_bag(0)
    assert(not refl.is_alive(first) and bag[1].name == "rope")

    local owner = T.Entity { bag = { {} } }
    local held = owner.bag[1]
    owner:drop_all()
    owner.bag:append()
    assert(not refl.is_alive(held))
end

do -- The handles that are kept for indexing again are always those of the right elements.
    fill "abcdef"
    local alias = hero:bag_of()
    assert(names() == "abcdef" and rawequal(bag[6], bag[6]))
    F.remove_from_bag(0)
    assert(names() == "bcdef")
    local d = bag[3]
    F.insert_in_bag(0)
    assert(d.name == "d" and bag[3].name == "c" and bag[4].name == "d")
    bag:remove(1)
    assert(names() == "bcdef")
    for i = 1, #alias do assert(alias[i] == bag[i]) end
    fails("read-only", function() alias[5].count = 2 end)
    bag[5].count = 2
    assert(alias[5].count == 2)
end

do -- A value whose methods are called often works as before.
    local spot, twin = T.Vec3(1, 2, 3), hero.position
    hero.position, hero.name, hero.health = { 1, 2, 3 }, "Bo", 0
    for _ = 1, 600 do
        spot:scale(-1)
        twin:scale(-1)
        hero:heal(0.125)
    end
    spot.z = 4
    assert(spot.x == 1 and spot:plus(twin).z == 7 and twin == hero.position)
    assert(hero.health == 75 and hero.name == "Bo" and hero.team == "RED" and hero.luck == 0)
    assert(getmetatable(spot) == "refl.value" and tostring(spot) == "{x: 1.0, y: 2.0, z: 4.0}")
    fails("Vec3.w", function() return spot.w end)
    fill "ab"
    for _ = 1, 300 do bag:swap(1, 2) end
    assert(#bag == 2 and bag[1].name == "a" and bag[3] == nil)
end
