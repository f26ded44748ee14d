local original
original = refl.override(F.damage, function(force) return original(force) + 1 end)
assert(F.damage(3) == 7 and original(3) == 6)
refl.override(F.damage, function(force) return force > 0 and F.damage(force - 1) + 10 or 0 end)
assert(F.damage(3) == 30)
refl.override(F.damage, function() return "lots" end)
fails("damage: the override's result", F.damage, 1)
refl.override(F.damage, function() end)
fails("cannot convert nil", F.damage, 1)
refl.override(F.damage, function() error("no") end)
fails("overrides.lua:10: no", F.damage, 1)
refl.override(F.damage, F.damage)
fails("", F.damage, 1)
refl.override(F.damage, function(force)
    refl.override(F.damage, nil)
    collectgarbage()
    return force
end)
assert(F.damage(3) == 3 and F.damage(3) == 6)

fails("REFL_OVERRIDABLE", refl.override, F.clamp, print)
fails("reflected function expected", refl.override, print, print)
fails("function or nil expected", refl.override, F.damage)

refl.override(F.greeting, function(team) return "hi " .. team end)
assert(F.greeting(5) == "hi BLUE")

local use
use = refl.override(T.Item.use, function(self)
    use(self)
    self.name = "used " .. self.name
end)
local item = T.Item(5)
assert(item:use_up() == 4 and item.name == "used rope")

refl.override(F.forge, function(at) return { name = "blade" }, at.x, { x = at.x + 1 } end)
local blade, cost, at = F.forge({ x = 2 })
assert(blade.name == "blade" and blade.count == 1 and cost == 2 and at.x == 3)
fails("the override's cost", F.forge, { x = 10 })
refl.override(F.forge, function() return { count = 100 } end)
fails("the override's result", F.forge, {})
