local door = refl.new("Door", { open = true, position = { x = 2 } })
assert(door.open and door.position.x == 2 and door.health == 100 and refl.is_a(door, "Entity"))
assert(T.Door(30).health == 70 and T.Door.hurt_by(1).health == 99)
fails("Door.health", T.Door, { health = 101 })
fails("cannot be copied", refl.copy, door)
fails("object expected", refl.destroy, hero)
assert(tostring(door):find("^Door: "))

-- What a script holds is not collected, and what it drops is.
local position = T.Entity({ position = { z = 4 } }).position
collectgarbage()
collect()
assert(#refl.objects() == 2 and position.z == 4)
assert(rawequal(refl.objects("Door")[1], door))

local twin = T.Door()
door.twin, door.key = twin, twin
assert(rawequal(door.twin, twin) and rawequal(door.key, twin))
twin:destroy_later()
assert(twin:is_alive())
flush()
assert(door.twin == nil and door.key == nil and not twin:is_alive())
door.key = nil

-- Signals.
local log = {}
local function note(...)
    for i = 1, select("#", ...) do log[#log + 1] = tostring(select(i, ...)) end
end
local function noted()
    local text = table.concat(log, " ")
    log = {}
    return text
end

local link = door:connect("hurt", note)
door:connect("hurt", function() note("once") end, "once")
door:connect("hurt", function(by) note("later", by) end, "deferred", "once")
door:hit(3)
door:emit("hurt", 4, "RED")
assert(noted() == "3 BLUE once 4 RED")
assert(door:disconnect(link) and not door:disconnect(link))
door:emit("hurt", 5)
flush()
assert(noted() == "later 3")

local kept
door:connect("moved", function(to, by) kept = to; note(by == door) end)
door:emit("moved", { x = 7 }, door)
assert(noted() == "true" and kept.x == 7)

link = door:connect("property_changed", note)
door.position.x, door.health = 1, 5
assert(noted() == "health position")
door:disconnect(link)

fails("hurt", door.connect, door, "hurts", note)
fails("hurt", door.emit, door, "hurts")
fails("invalid option", door.connect, door, "hurt", note, "twice")
fails("by: cannot convert a string", door.emit, door, "hurt", "x")
fails("Door.hurt: argument 1", door.emit, door, "hurt", print)
fails("at most 48", door.emit, door, "hurt", table.unpack({}, 1, 60))

-- A listener's error stops no other listener. It goes to a script that emits, or to the program.
link = door:connect("hurt", function(by) error(by == 1 and "ouch" or {}) end)
door:connect("hurt", note)
fails("ouch", door.emit, door, "hurt", 1)
assert(noted() == "1 BLUE" and reported() == "")
door:hit(1)
assert(noted() == "1 BLUE" and reported():find("ouch"))
door:hit(2)
assert(reported():find("raised a table"))
door:disconnect(link)

link = door:connect("hurt", function(by) door:emit("hurt", by) end)
fails("stack overflow", door.emit, door, "hurt", 1)
door:disconnect(link)

link = door:connect("hurt", coroutine.yield)
fails("yield", coroutine.wrap(function() door:emit("hurt", 1) end))
door:disconnect(link)

-- A connection outlives the coroutine that made it.
noted()
coroutine.wrap(function() door:connect("destroying", function() note(door.name) end) end)()
collectgarbage()
door:destroy()
assert(noted() == "nobody" and not door:disconnect(link))
