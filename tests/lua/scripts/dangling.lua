-- Each block tries to reach freed memory.
local function name_of(item) return item.name end
local function fill(holder) holder.bag = { { name = "axe" }, { name = "bow" }, { name = "cup" } } end

do -- Elements are followed as their vector moves and shifts.
    fill(hero)
    local axe, bow, cup, marks = hero.bag[1], hero:find("bow"), hero.bag[3], hero.bag[3].marks
    hero.words = { "other" }
    hero.words:remove(1)
    hero.bag:resize(100)
    hero.bag:insert(2, { name = "new" })
    fails("count", hero.bag.insert, hero.bag, 1, { count = -1 })
    hero.bag:remove(1)
    marks:append(4)
    assert(bow.name == "bow" and cup.name == "cup" and hero.bag[3].marks[1] == 4)
    fails("the element has been removed", name_of, axe)
    hero.bag:resize(2)
    hero.bag:append()
    fails("the element has been removed", name_of, cup)
    fails("the element has been removed", function() return #marks end)
    F.rob_hero()
    fails("Hero.bag[2].name: the element has been removed", name_of, bow)
    fill(hero)
    bow = hero.bag[2]
    hero.bag = {}
    fails("Hero.bag[2]: the index is out of range", name_of, bow)
    fails("out of range", function() bow.count = 1 end)
    fails("out of range", pairs, bow)
    assert(not refl.is_alive(bow) and tostring(bow) == "Hero.bag[2] (gone)")
end

do -- Map entries, unions, children and values.
    hero.chest = { gold = {} }
    hero.kind, hero.pet, hero.anything = "THING", { name = "cat" }, { a = T.Item() }
    local gold, thing, pet, held = hero.chest.gold, hero.thing, hero.pet, hero.anything.a
    assert(gold.name == thing.name and held.count == 1)
    hero.chest.gold, hero.kind, hero.pet, hero.anything.a = nil, "WORD", { name = "dog" }, T.Vec3(6)
    fails("no such key", name_of, gold)
    fails("not live", name_of, thing)
    assert(pet.name == "dog" and held.x == 6)
    fails("count", function() return held.count end)
    hero.pet = nil
    fails("Hero.pet.name: it holds nil now", name_of, pet)
end

do -- A part keeps its owner.
    local marks = T.Item({ marks = { 1, 2 } }).marks
    collectgarbage()
    assert(marks[2] == 2)
end

do -- Destroyed objects and freed worlds.
    local door, other = T.Door(), T.Door()
    local position, box = door.position, T.Finding { who = other }
    position.x = position.x + 1
    assert(door:end_world() == 100)
    door:destroy()
    fails("Door.position.x: the object has been destroyed", function() return position.x end)
    flush()
    local successor = T.Door()
    fails("destroyed", function() door.health = 1 end)
    fails("destroyed", door.hit, door, 1)
    fails("destroyed", door.destroy, door)
    fails("destroyed", function() successor.twin = door end)
    other = nil
    collectgarbage()
    collect()
    assert(box.who.name == "nobody")
    free_world()
    assert(box.who == nil)
    fails("destroyed", name_of, successor)
    box.who = T.Entity()
    box.who:destroy()
    flush()
    assert(box.who == nil)
end

do -- A script cannot store a pointer that nothing would clear.
    fill(hero)
    hero.held = hero.bag[2]
    hero.bag:insert(1)
    assert(hero.held.name == "bow")
    hero.bag:remove(3)
    assert(hero.held == nil)
    local door, other = T.Door(), T.Hero()
    fill(other)
    fails("Hero.held: the pointer could outlive", function() hero.held = T.Item() end)
    fails("could outlive", function() hero.held = other.bag[1] end)
    fails("could outlive", T.Finding, { item = hero.bag[1] })
    fails("cannot lead to a table", function() hero.held = {} end)
    fails("what a getter returns", function() hero.aim = hero.facing end)
    fails("refl_world_add_root", function() hero.enemy = door end)
    fails("refl_world_add_root", function() hero.anything = { door } end)
    fails("refl_world_add_root", function() hero.aim = door.position end)
    hero.held = hero.bag[1]
    fails("could outlive", function() other.anything = T.Hero { held = hero.held } end)
    other.aim, other.enemy = hero.position, door
    assert(other.aim == hero.position and other.enemy == door)
    local target = T.Entity()
    door.faces = target.position
    target:destroy()
    flush()
    assert(door.faces == nil)
    local clone = refl.copy(hero)
    hero.bag:clear()
    assert(clone.held == clone.bag[1])
end

do -- A result with pointers in it lasts as long as what they point to.
    fill(hero)
    local finding = hero:search(("cup" .. ("x"):rep(50)):sub(1, 3))
    local copy, missing = refl.copy(finding), hero:search(("x"):rep(50))
    collectgarbage()
    hero.held = finding.item
    assert(copy.item.name == "cup" and missing.text == ("x"):rep(50) and hero.held.name == "cup")
    fails("could outlive", function() hero.anything = missing end)
    local passed_on = F.echo({ finding })
    hero.bag:clear()
    fails("has moved or is gone", function() return passed_on[1] end)
    fails("has moved or is gone", function() return finding.item end)
    fails("has moved or is gone", function() return copy.item end)
end

do -- Arguments are lent until their function returns, whichever way it does.
    local entity, kept, copy, part, later = T.Entity(), nil, nil, nil, nil
    fill(entity)
    entity:connect("found", function(item)
        item.count = 8
        kept, copy, part = item, refl.copy(item), item.marks
        later = coroutine.wrap(function() coroutine.yield(item.name); return item.name end)
        assert(later() == "axe")
        error("and so on")
    end, "once")
    entity:rummage()
    assert(entity.bag[1].count == 8 and copy.name == "axe" and reported():find("and so on"))
    fails("Item.name: the argument was lent", name_of, kept)
    fails("lent", function() return #part end)
    fails("lent", later)

    entity:connect("told", function(finding, gift)
        assert(finding.text == "psst" and finding.item.name == "psst" and finding.who == entity)
        gift.name = "changed"
        fails("could outlive", function() hero.held = finding.item end)
        kept, copy, part = finding.item, refl.copy(finding), refl.copy(gift)
    end)
    entity:gossip()
    assert(reported() == "" and part.name == "changed")
    fails("lent", name_of, kept)
    fails("is gone", function() return copy.text end)

    -- Meanwhile a script cannot free them, and notices if a function that it calls does.
    entity:connect("found", function(item)
        fails("a running function is using the Item", entity.bag.clear, entity.bag)
        fails("running function", function() entity.bag = {} end)
        entity.bag[2].name, entity.name = "fine", "fine"
        entity:drop_all()
        fails("has moved or is gone", name_of, item)
    end)
    entity:rummage()
    assert(reported() == "" and #entity.bag == 0)

    -- The same goes for what they point to. A deferred run has no way to tell.
    fill(hero)
    local other = T.Entity()
    other:connect("told", function(finding)
        fails("running function", hero.bag.clear, hero.bag)
        F.rob_hero()
        fails("has moved or is gone", function() return finding.item end)
    end)
    other:connect("told", error, "deferred")
    other:connect("found", function(item) kept = item.name end, "deferred")
    other:emit("found", hero.bag[2])
    other:emit("told", hero:search("cup"), {})
    flush()
    assert(kept == "bow" and reported():find("a deferred listener cannot take"))

    fill(hero)
    refl.override(T.Item.use, function(self)
        F.clamp(1)
        assert(self.name == "axe")
        F.rob_hero()
        fails("has moved or is gone", name_of, self)
    end)
    F.use_first_of_hero()
    assert(reported() == "" and #hero.bag == 0)
end

do -- Nor can it free what a function that it has called is still using.
    fill(hero)
    hero.kind, hero.pet, hero.chest = "THING", {}, { gold = {} }
    for item, edit in pairs {
        [hero.bag[2]] = function() hero.bag:append() end,
        [hero.thing] = function() hero.kind = "WORD" end,
        [hero.pet] = function() hero.pet = nil end,
        [hero.chest.gold] = function() hero.chest.gold = nil end,
    } do
        refl.override(T.Item.use, function() fails("running function", edit) end)
        assert(item:use_up() == 1 and reported() == "")
    end
    refl.override(F.damage, function()
        fails("running function", hero.bag.clear, hero.bag)
        fails("running function", function() hero.bag[1].name = "x" end)
        return 0
    end)
    assert(F.weigh(hero.bag) == 3 and reported() == "")

    -- An object's listener runs when the write is over, so it may.
    local entity = T.Entity()
    fill(entity)
    entity:connect("property_changed", function() entity.bag:remove(1) end, "once")
    entity.bag[1].count = 0
    assert(#entity.bag == 2 and reported() == "")
end

do -- A finalizer can bring back a handle whose value has been freed.
    local zombie
    do
        local holder = setmetatable({}, { __gc = function(self) zombie = self[1] end })
        holder[1] = T.Item({ marks = { 1 } }).marks
    end
    collectgarbage()
    fails("collected", function() return zombie[1] end)
    fails("collected", function() zombie[1] = 2 end)
end
