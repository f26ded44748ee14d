local functions = refl.functions

local function say(text, ...)
    print(("turn %d: " .. text):format(sea.turn, ...))
end

local trader = refl.new("Ship", { name = "Heron", speed = 2, route = { { 4, 0 }, { 4, 4 } } })
local pirate = refl.new("Ship", { name = "Shrike", hull = 70, position = { x = 9, y = 4 } })
pirate.route:append { 4, 4 }

for _, ship in ipairs(refl.objects("Ship")) do
    ship:connect("arrived", function(at) say("%s reaches %g, %g", ship.name, at.x, at.y) end)
    ship:connect("destroying", function() say("%s goes down", ship.name) end)
end

-- The C code asks damage() about every hit. In a storm, half of the shots miss.
local usual_damage
usual_damage = refl.override(functions.damage, function(target, force)
    return usual_damage(target, sea.weather == "STORMY" and force // 2 or force)
end)

refl.override(functions.on_turn, function(turn)
    if turn == 5 then
        sea.weather = "STORMY"
        say("the weather is %s", sea.weather)
    end
    if not pirate:is_alive() then
        sea.over = true
    elseif #pirate.route == 0 then
        say("%s takes %d", trader.name, (trader:hit()))
        local done, sunk = pirate:hit(80)
        say("%s takes %d%s", pirate.name, done, sunk and " and is holed" or "")
    end
end)

-- A mistake is an error that names the property, and changes nothing.
local _, mistake = pcall(function() trader.hull = 250 end)
print(tostring(mistake):match("Ship.*"))
