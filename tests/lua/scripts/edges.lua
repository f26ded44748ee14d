local function assign(holder, key, value) holder[key] = value end
local door = T.Door { bag = { {} } }
pet = shed.pet

do -- Arguments of the wrong kind.
    fails("type or its name", refl.new, 7)
    fails("type or its name", refl.new, io.stdout)
    fails("reflected function", refl.override, print, print)
    fails("function or nil", refl.override, F.damage, 7)
    fails("object expected", refl.destroy, hero)
    fails("object expected", refl.destroy, door.position)
    fails("table expected", T.Entity, T.Entity())
    fails("not a property's name", assign, hero, 1, 1)
    fails("cannot convert a function to a value", assign, hero, "luck", print)
    fails("a key must be", assign, hero, "position", { [true] = 1 })
    fails("a key must be", assign, hero, "position", { [{}] = 1 })
    fails("keys 1 to", assign, hero, "words", { "a", [5] = "b" })
    fails("Shed.side", assign, shed, "side", "BLUE")
    fails("Shed.side", assign, shed, "side", "BLUE")
    fails("REFL_OWNED", refl.emplace, hero, "held")
    fails("at most 48", door.emit, door, "hurt", table.unpack({}, 1, 49))
    fails("-1 does not fit", F.spell, -1)
    assert(not refl.is_alive(7) and not refl.is_a(hero, "Named") and not refl.is_a(7, "Named"))
    assert(io.stdout ~= hero and hero ~= io.stdout and T.Hero ~= io.stdout)
    assert(not refl.disconnect(door.position, 1))
    local bag = hero.bag
    for _, key in ipairs { "first", 1.5, true } do fails("Hero.bag", assign, bag, key, {}) end
end

do -- Borrowed and read-only parts.
    assert(#shed.spots == 2 and shed.spots[2].y == 5 and refl.copy(shed).spots[1].x == 1)
    fails("Shed.spots", assign, shed.spots[1], "x", 0)
    fails("Shed.spots", shed.spots.swap, shed.spots, 1, 2)
    fails("read-only", assign, shed.pet, "count", 0)
    fails("read-only", assign, shed:view(), "own_number", 0)
    assert(shed:view() == shed and shed:corner(1) == shed.corners[2])
    assert(shed.sample.marks[2] == 4 and F.count_of(shed.sample) == 2 and F.count_of(nil) == -1)
    fails("read-only", assign, shed.sample.marks, 1, 0)
    assert(F.sum(shed.sample.marks, 2) == 7 and F.echo(shed.sample).count == 2)
    hero.bag = { shed.sample }
    hero.bag[1] = shed.sample
    assert(hero.bag[1].marks[1] == 3)
    for key, value in pairs(shed.sample) do assert(key ~= "count" or value == 2) end
end

do -- Pointers into other values.
    local other = T.Shed { owner = hero }
    hero.held = hero.bag[1]
    fails("another pointer leads to", assign, other, "aim", T.Shed { owner = hero }.sample)
    other.aim = other.corners[2]
    assert(other.aim == other.corners[2] and refl.copy(other).aim.x == 0)
    shed.aim = hero.position
    assert(shed.aim == hero.position)
    assert(F.spot_of(hero.position, door) == door.position)
    assert(F.spot_of(hero.position, nil) == hero.position)
    fails("read-only", F.spot_of, hero.facing, nil)
    local finding = T.Finding { who = door }
    assert(refl.copy(finding).who == door and F.count_all { door, finding, hero.position } == 3)
end

do -- Rarer members, results and overrides.
    assert(F.name_it() == "Ann" and F.nine(1, 2, 3, 4, 5, 6, 7, 8, 9) == 45)
    assert(T.Slab().cells[256] == 0 and #T.Numbers(1, 2) == 2)
    collectgarbage("stop")
    assert(#T.Slab().cells == 256)
    collectgarbage("restart")
    assert(hero.rights == 64 and hero.team == 3, "what has no name is a number")
    shed.tally[7] = 1
    fails("Shed.tally[7]", assign, shed.tally, 7, "x")
    hero.chest["é"] = {}
    fails('chest["é"]', assign, hero.chest["é"], "count", print)
    refl.override(F.total, function(numbers, count) return numbers[count] end)
    assert(F.total({ 4, 5 }, 2) == 5)
    local list = shed.a_list_whose_name_is_too_long_for_lua_to_share
    list:append { name = "a" }
    list:append { name = "b" }
    local b = list[2]
    list:swap(1, 2)
    assert(b.name == "b" and list[1] == b)
    local tree = T.Tree { boughs = { { boughs = { {}, { child = {} } } } } }
    local boughs = tree.boughs[1].boughs
    local second = boughs[2]
    boughs:swap(1, 2)
    tree.boughs:insert(1)
    assert(second.child and second == tree.boughs[2].boughs[1])
    hero.anything = { 2, 0 / 0, 1 }
    hero.anything:sort(function(x, y) return x == x and (y ~= y or x < y) end)
    assert(hero.anything[1] == 1 and hero.anything[2] == 2)
end

do -- Elements of elements, and elements whose methods are called often.
    local tree = T.Tree { boughs = { { boughs = { {}, { child = {} } } } } }
    local boughs = tree.boughs[1].boughs
    for _ = 1, 6 do assert(boughs[2].child and #boughs[2].boughs == 0) end
    local corner = shed.corners[1]
    corner.x = 1
    for _ = 1, 301 do corner:scale(-1) end
    assert(corner.x == -1)
end

do -- A sequence that is too long for all of its elements' values to be kept.
    local long = T.Tree().boughs
    long:resize(16390)
    for i = 16380, 16390 do assert(long[i] == long[i] and long[i] ~= long[i - 1]) end
end

do -- Loops and edits whose container goes.
    local doomed = T.Entity { bag = { {}, {} } }
    local bag = doomed.bag
    fails("destroyed", function() for _ in pairs(bag) do doomed:destroy() end end)
    hero.kind = "THING"
    for key in pairs(hero) do
        assert(key ~= "thing")
        hero.kind = "WORD"
    end
end

do -- What a callback may do while its argument is lent.
    hero.bag = { { name = "axe" } }
    door:connect("found", function(item)
        assert(hero.position:plus { 1 }.x == 1 and T.Item(2).count == 2)
        door:emit("hurt", 1)
        hero.facing, hero.luck = { 1 }, 2
        hero.words:append("x")
        shed.tool = {}
        refl.emplace(shed, "tool")
        fails("could outlive", assign, hero, "held", item)
        assert(item.name == "rope")
    end)
    door:emit("found", door.bag[1])
    door:rummage()
    assert(reported() == "" and #hero.words == 2)
end
