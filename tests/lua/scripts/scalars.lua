local ways = {
    function(owner, name, x) owner[name] = x; return owner[name] end,
    function(owner, name, x) owner[name .. "_list"][2] = x; return owner[name .. "_list"][2] end,
    function(owner, name, x) return owner["one_" .. name](owner, x) end,
    function(owner, name, x) return owner["two_" .. name](owner, true, x) end,
}

-- The first use of a name teaches it to the binding, so each is tried twice.
local function check(owner, cases)
    for name, case in pairs(cases) do
        for _, way in ipairs { ways[1], ways[2], ways[3], ways[4], table.unpack(ways) } do
            for _, x in ipairs(case.fit) do assert(way(owner, name, x) == x, name) end
            for _, x in ipairs(case.misfit) do fails(name, way, owner, name, x) end
        end
        local last = case.fit[#case.fit]
        assert(owner[name] == last and owner[name .. "_list"][2] == last, name)
    end
end

local function integers(low, high)
    return { fit = { low, 2.0, high }, misfit = { low - 1, high + 1, 1.5, "1" } }
end
local plain = {
    i8 = integers(-128, 127),
    i16 = integers(-32768, 32767),
    i32 = integers(-1 << 31, (1 << 31) - 1),
    u8 = integers(0, 255),
    u16 = integers(0, 65535),
    u32 = integers(0, (1 << 32) - 1),
    i64 = { fit = { math.mininteger, math.maxinteger }, misfit = { 1e30 } },
    u64 = { fit = { 0, F.invert(0), math.maxinteger, F.invert(1) }, misfit = { -1 } },
    single = { fit = { math.huge, -3, 0.5 }, misfit = { 1e300, "1" } },
    real = { fit = { 1e300, 0.1 }, misfit = { "1" } },
    truth = { fit = { false, true }, misfit = { "yes" } },
}
local ranged = { fit = { 1, 9, 5 }, misfit = { 0, 10 } }

local panel, hot = T.Panel { list = { {} } }, T.Gauges()
for _ = 1, 300 do hot:add(0) end
for _, owner in ipairs { hot, panel.gauges, panel.list[1], T.FineGauges() } do check(owner, plain) end
check(T.Dials(), { i32 = ranged, single = ranged, real = ranged })

for _, owner in ipairs { hot, panel.gauges, hot, panel.gauges } do
    owner.text_list = { "a", "b" }
    for _, way in ipairs { ways[1], ways[2] } do
        assert(way(owner, "text", "hi") == "hi" and way(owner, "team", "BLUE") == "BLUE")
        fails("text", way, owner, "text", {})
        fails("team", way, owner, "team", "GREEN")
        fails("team", way, owner, "team", {})
    end
    assert(owner:measure("abc") == 3 and owner:measure() == 0 and owner:measure(nil) == 0)
    assert(owner:all_but(1) == F.invert(1) and owner:all_but() == F.invert(0))
    fails("too many", owner.measure, owner, "a", "b")
    fails("too many", owner.all_but, owner, 1, 2)
    fails("too few", owner.two_i8, owner, true)
end

do -- Listeners hear of the writes that would otherwise be plain stores.
    local heard = 0
    local link = panel:connect("property_changed", function() heard = heard + 1 end)
    panel.gauges.i8, panel.gauges.i8_list[1] = 1, 1
    assert(heard == 2)
    panel:disconnect(link)
end

do -- What a method runs on is checked with one argument, and with none.
    panel.gauges.i32 = 0
    local fine, add, gone = T.FineGauges(), T.Gauges().add, T.Panel()
    local part = gone.gauges
    gone:destroy()
    for _, arguments in ipairs { { 1 }, {}, { 1 }, {} } do
        local function call(f, self) return f(self, table.unpack(arguments)) end
        assert(select("#", call(add, panel.gauges)) == 0)
        call(add, fine)
        fails("read-only", call, add, panel.sealed)
        assert(call(hot.all_but, panel.sealed) == F.invert(#arguments))
        fails("destroyed", call, add, part)
        fails("not a reflected value", call, add, io.stdout)
        fails("not a reflected value", call, add, 7)
        fails("Gauges", call, add, hero)
        refl.override(T.Gauges.poll, function() error("no signal") end)
        fails("no signal", call, hot.poll, hot)
        refl.override(T.Gauges.poll, function(self) return call(self.all_but, self) and 4 end)
        assert(call(hot.poll, hot) == 4)
        refl.override(T.Gauges.poll, nil)
    end
    assert(fine.i32 == 400)
end
