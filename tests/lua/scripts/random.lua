-- Does random things with every value that it has ever got, also from inside listeners, overrides,
-- coroutines and finalizers. Most of them fail; none may touch freed memory.
local seed, steps = ...
local function random(n)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 33) % n + 1
end
local function any(list) return list[random(#list)] end

local pool, successes, depth = { hero }, 0, 0
local function keep(...)
    for i = 1, select("#", ...) do
        local value = select(i, ...)
        if getmetatable(value) == "refl.value" then
            pool[#pool < 40 and #pool + 1 or random(39) + 1] = value
        end
    end
end
local function typed(name)
    for _ = 1, 30 do
        local value = any(pool)
        if refl.is_alive(value) and refl.is_a(value, name) then return value end
    end
    return any(pool)
end
local function owner() return random(2) == 1 and hero or typed(any { "Hero", "Entity" }) end
local function item() return random(2) == 1 and typed "Item" or owner().bag[random(2)] end
local function key_of(value)
    local keys = {}
    for key in pairs(value) do keys[#keys + 1] = key end
    return keys[random(#keys + 1)] or any { 1, "gold", "thing" }
end
local function something()
    local kind = random(8)
    if kind <= 4 then return any(pool) end
    if kind == 5 then return { any(pool), {} } end
    if kind == 6 then return { [any { "inner", "item", "held", "gold" }] = any(pool) } end
    return ({ 1, "rope", "THING", "WORD", {} })[random(6)]
end

local step
local function nested(...)
    keep(...)
    if depth < 3 then for _ = 1, random(4) do step() end end
    for i = 1, select("#", ...) do tostring((select(i, ...))) end
    return 1
end

local actions = {
    function() local value = any(pool); keep(value[key_of(value)]) end,
    function() local value = any(pool); value[key_of(value)] = something() end,
    function() for _, part in pairs(any(pool)) do tostring(part) end end,
    function() keep(refl.copy(any(pool))) end,
    function() keep(refl.new(any { "Hero", "Item", "Door", "Entity", "Finding" })) end,
    function() keep(owner().bag:insert(1, { marks = { 1 }, inner = {} })) end,
    function() keep(owner().bag:append(item())) end,
    function() owner().bag:remove(random(2)) end,
    function() owner().bag:resize(random(6) - 1) end,
    function() owner().bag:swap(random(2), random(3)) end,
    function() owner().bag:sort(function(a, b) return nested(a, b) == random(2) end) end,
    function() refl.clear(any(pool)) end,
    function() local h = typed "Hero"; h.kind = any { "THING", "WORD" }; keep(h.thing) end,
    function() local h = typed "Hero"; h.pet = random(3) > 1 and item() or nil; keep(h.pet) end,
    function() local h = typed "Hero"; h.chest.gold = random(3) > 1 and {} or nil; keep(h.chest.gold) end,
    function() local h = typed "Hero"; h.held = item(); keep(h.held) end,
    function() local h = typed "Hero"; h.aim, h.enemy = owner().position, typed "Entity" end,
    function() typed("Hero").anything = something() end,
    function() local h = typed "Hero"; keep(h:find("rope"), h:search("rope"), h:pick()) end,
    function() keep(F.first_of_hero(), F.echo(something())) end,
    function() item():use_up() end,
    function() F.weigh(owner().bag) end,
    function() F.use_first_of_hero() end,
    function() typed("Door").twin = typed "Door" end,
    function() local e = typed "Entity"; e[any { "rummage", "gossip" }](e) end,
    function() typed("Entity"):emit("found", item()) end,
    function() typed("Entity"):emit("told", typed "Finding", item()) end,
    function()
        typed("Entity"):connect(any { "found", "told", "property_changed", "destroying" }, nested,
            any { "once", "once", "deferred" })
    end,
    function() refl.override(any { T.Item.use, F.damage }, random(4) > 1 and nested or nil) end,
    function() coroutine.wrap(nested)(any(pool)) end,
    function() setmetatable({ any(pool) }, { __gc = function(self) nested(self[1]) end }) end,
    function() collectgarbage("step") end,
    function() if random(3) == 1 then typed("Entity"):destroy() end end,
    function() any { flush, collect }() end,
    -- C code that frees what its own caller is using would be at fault itself.
    function() if depth == 1 and random(5) == 1 then free_world() end end,
    function() if depth == 1 then any { F.insert_in_bag, F.remove_from_bag }(random(2) - 1) end end,
    function() if depth == 1 then any { F.rob_hero, typed("Entity").drop_all }(typed "Entity") end end,
}

function step()
    depth = depth + 1
    if pcall(any(actions)) then successes = successes + 1 end
    depth = depth - 1
end

for _ = 1, steps do step() end
depth = 100
return successes
