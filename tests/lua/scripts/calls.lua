for _ = 1, 2 do
    assert(F.clamp(250) == 100 and F.clamp(-5, nil, 9) == 0 and F.clamp(1.0, 2) == 2)
    fails("clamp.value: too few arguments", F.clamp)
    fails("too many arguments", F.clamp, 1, 2, 3, 4)
    fails("too many arguments", F.clamp, 1, 2, 3, {})
    fails("clamp.value: cannot convert a string", F.clamp, "1")
    fails("clamp.value: cannot convert a function", F.clamp, print)
    fails("clamp.high", F.clamp, 1, 2, 1001)
    fails("clamp", function() return F.clump end)

    hero.health = 10
    assert(hero:heal() == 20 and hero:heal(5) == 25 and hero.health == 25)
    fails("Hero.heal.self: it is missing; call a method with a colon", hero.heal)
    fails("Hero.heal.self: it is not a reflected value", hero.heal, 5)
    fails("Hero.heal.self: it is not a reflected value", hero.heal, io.stdout)
    fails("Hero.heal.self: cannot convert Vec3", hero.heal, hero.position)
    fails("Vec3.scale.self: it is read-only", hero.home.scale, hero.home, 2)
    assert(F.invert(math.maxinteger) == F.invert(math.maxinteger))
    assert(select("#", F.rob_hero()) == 0 and F.is_token(F.get_token()) and not F.is_token(nil))
end

-- Outputs are extra results.
local quotient, rest, team = F.divide(47, 10)
assert(quotient == 4 and rest == 7 and team == "BLUE")
local number, vector = F.twice(2, { x = 3 })
assert(number == 4 and vector.x == 6)
assert(rawequal(select(2, F.twice(0, vector)), vector) and vector.x == 12)
fails("twice.number", F.twice, "x", vector)
fails("twice.vector: it is read-only", F.twice, 1, hero.home)
local text, squares = F.spell(4)
assert(text == "aaa" and #squares == 4 and squares[4] == 9 and F.spell(0) == "")
fails("spell.text", F.spell, -1)
hero.pet = { name = "cat" }
local pet, name = hero:pick()
assert(pet == hero.pet and name == "Ann")

assert(F.sum({ 1, 2, 3 }, 3) == 6 and F.sum(squares, 4) == 14)
fails("sum.numbers", F.sum, { 1 }, 2)
assert(F.shout("hey") == "hey!" and F.echo({ a = { 1, 2 } }).a[2] == 2 and F.echo(T.Item) == T.Item)
assert(T.Vec3.dimensions() == 3 and T.Vec3.UP.y == 1 and hero.position.UP.y == 1)
assert(hero.home:plus(T.Vec3.UP):plus({ 1, 1, 1 }).y == 2)
fails("dimensions", function() return T.Vec3.dimension end)

-- A pointer that comes back is looked for in the arguments and in the globals.
hero.position = { 1, 2, 3 }
assert(hero.position:scale(2):scale(2) == hero.position and hero.position.x == 4)
hero.bag = { { name = "axe" }, { name = "bow" } }
hero:find("bow").count = 5
F.first_of_hero().count = 4
assert(hero.bag[2].count == 5 and hero.bag[1].count == 4 and hero:find("cow") == nil)
assert(hero:where().x == 4 and F.unknown_spot().z == 3)
fails("Hero.position.x: it is read-only", function() hero:where().x = 1 end)
fails("Vec3.x: it is read-only", function() F.unknown_spot().x = 5 end)

-- Methods go by the real type, unless a type names them.
local door = T.Door { name = "gate" }
assert(door:describe() == "a door" and T.Entity.describe(door) == "gate")
assert(T.Named.describe(door) == "a door" and refl.is_a(door, T.Named))
