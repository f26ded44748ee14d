-- Everything runs twice, as the second use of a name takes a shortcut.
for _ = 1, 2 do
    hero.position.x, hero.health, hero.awake, hero.name = 3, 50.5, true, "Bo"
    assert(hero.position.x == 3 and hero.health == 50.5 and hero.awake and hero.name == "Bo")
    hero.name = nil
    assert(hero.name == nil)
    hero.tag, hero.lives, hero.luck = "abc", 3, 4
    assert(hero.tag == "abc" and hero.lives == 3 and hero.luck == 4 and hero.serial == 7)

    fails("members.lua:10: Hero.health: 101", function() hero.health = 101 end)
    hero.health = 100
    fails("Hero.health", function() hero.health = 0 / 0 end)
    fails("Hero.position.y", function() hero.position.y = -101 end)
    fails("Hero.position.x", function() hero.position.x = 1e300 end)
    fails("Hero.health: cannot convert a string", function() hero.health = "5" end)
    fails("Hero.health: cannot convert a function", function() hero.health = print end)
    fails("Hero.health: cannot convert a table", function() hero.health = {} end)
    fails("Hero.awake", function() hero.awake = nil end)
    fails("Hero.tag", function() hero.tag = "abcd" end)
    fails("Hero.lives", function() hero.lives = 4 end)
    fails("Hero.name: the string has a NUL", function() hero.name = "a\0b" end)
    fails("Hero.serial: it is read-only", function() hero.serial = 1 end)
    fails("Hero.home.x: it is read-only", function() hero.home.x = 1 end)
    fails("Hero.title: it is read-only", function() hero.title = "x" end)
    fails("health", function() return hero.helth end)
    fails("Hero.helth", function() hero.helth = 1 end)
    fails("health", function() return hero["health\0"] end)
    fails("Hero: this number is not a property's name", function() return hero[1] end)
    fails("Hero: Hero is not a container", function() return #hero end)
    assert(hero.health == 100 and hero.serial == 7 and hero.home.x == 0)

    local sizes = hero.sizes
    for name, bits in pairs { i8 = 7, i16 = 15, i32 = 31, u8 = 8, u16 = 16, u32 = 32 } do
        local high = (1 << bits) - 1
        local low = name:sub(1, 1) == "i" and -high - 1 or 0
        sizes[name] = high
        assert(sizes[name] == high and math.type(sizes[name]) == "integer")
        sizes[name] = low + 0.0
        fails("Hero.sizes." .. name, function() sizes[name] = high + 1 end)
        fails("Hero.sizes." .. name, function() sizes[name] = low - 1 end)
        fails("Hero.sizes." .. name, function() sizes[name] = 1.5 end)
        assert(sizes[name] == low)
    end
    sizes.i64, sizes.u64, sizes.real, sizes.wide = math.mininteger, math.maxinteger, 0.1, 0.5
    assert(sizes.i64 == math.mininteger and sizes.u64 == math.maxinteger)
    assert(sizes.real == 0.1 and sizes.wide == 0.5)
    fails("Hero.sizes.u64", function() sizes.u64 = -1 end)
    fails("Hero.sizes.real", function() sizes.real = 1.1 end)
    sizes.u64 = F.invert(0)
    assert(tostring(sizes.u64) == "18446744073709551615" and sizes.u64 == F.invert(0))
    assert(F.invert(sizes.u64) == 0 and sizes.u64 ~= F.invert(1))
    sizes.a_name_that_is_too_long_for_lua_to_keep_only_once = 4
    assert(sizes["a_name_that_is_too_long_" .. "for_lua_to_keep_only_once"] == 4)

    -- Enums are their names.
    hero.team = "BLUE"
    assert(hero.team == "BLUE" and hero.rival == "RED" and T.Team.BLUE == 5)
    hero.team, hero.rights = 0, T.Rights.READ | T.Rights.WRITE
    assert(hero.team == "RED" and hero.rights == "READ|WRITE")
    hero.rights = ""
    assert(hero.rights == "")
    fails("BLUE", function() hero.team = "BLU" end)
    fails("Hero.team", function() hero.team = 3 end)
    fails("BLUE", function() return T.Team.BLU end)

    -- A table assigns to a struct, all or nothing.
    hero.position = { 1, 2, 3 }
    hero.position = { z = 9 }
    assert(tostring(hero.position) == "{x: 1.0, y: 2.0, z: 9.0}")
    fails("Hero.position.y", function() hero.position = { x = 5, y = 500 } end)
    fails("Hero.position.w", function() hero.position = { w = 1 } end)
    fails("from 1 to 3", function() hero.position = { 1, 2, 3, 4 } end)
    fails("x is given twice", function() hero.position = { 1, x = 2 } end)
    fails("a key must be", function() hero.position = { [true] = 2 } end)
    fails("Hero.position: x: cannot convert a function", function() hero.position = { x = print } end)
    fails("Hero.position: cannot convert Sizes", function() hero.position = sizes end)
    assert(hero.position.x == 1)

    -- A struct behind a getter is written through its setter.
    hero.facing = hero.position
    hero.facing.y = 4
    assert(hero.facing.y == 4 and hero.position.y == 2 and hero.facing:plus({ y = 1 }).y == 5)
    fails("read-only", hero.facing.scale, hero.facing, 2)
    hero.name = "Cy"
    assert(hero.title == "Cy")

    -- Unions, children, values and types.
    hero.kind = "WORD"
    hero.word = "hi"
    fails("Hero.thing: this member of the union is not live", function() return hero.thing end)
    assert(hero.word == "hi")
    hero.pet = { name = "cat", inner = { count = 2 } }
    assert(hero.pet.name == "cat" and hero.pet.inner.count == 2 and hero.pet.inner.inner == nil)
    assert(refl.emplace(hero, "pet").name == "rope" and refl.emplace(hero, "pet", T.Item).count == 1)
    hero.anything = { list = { 1, "two", T.Vec3(3) }, empty = {} }
    assert(hero.anything.list[2] == "two" and hero.anything.list[3].x == 3)
    assert(#hero.anything.empty == 0)
    fails("a list, or have strings", function() hero.anything = { 1, a = 2 } end)
    hero.anything = 2.5
    hero.favourite = "Item"
    assert(hero.anything == 2.5 and hero.favourite == T.Item and tostring(T.Item) == "Item")
end

local cycle = {}
cycle.inner = cycle
fails("nested more than 64", function() hero.pet = cycle end)

local names = {}
for name in pairs(hero) do names[name] = true end
assert(names.health and names.word and names.luck and not names.thing and not names.secret)

assert(hero.position == hero.position and hero.position ~= hero.home and hero ~= hero.position)
assert(hero ~= io.stdout and getmetatable(hero) == "refl.value")
assert(refl.typeof(hero) == T.Hero and refl.typeof(1) == nil)
assert(refl.is_a(hero, "Hero") and not refl.is_a(hero, T.Item) and not refl.is_a(1, T.Item))

-- Values that a script makes.
local made = refl.new("Item", { name = "lamp" })
local twin = refl.copy(made)
assert(refl.equal(made, twin) and made ~= twin and refl.equal(T.Item(made), made))
twin.count = 2
assert(made.count == 1 and not refl.equal(made, twin))
assert(T.Item().name == "rope" and T.Item(5).count == 5 and T.Item.stack(6).count == 6)
assert(T.Vec3(1, 2).y == 2 and #T.Numbers(4, 5, 6) == 3)
fails("a stack is never empty", T.Item.stack, 0)
fails("argument 1: cannot convert a function", T.Item.stack, print)
fails("Item.count", T.Item, { count = 100 })
fails("Nobody", refl.new, "Nobody")
fails("type or its name expected", refl.new, 4)
fails("Named", refl.new, "Named")
fails("reflected value expected", refl.copy, {})
