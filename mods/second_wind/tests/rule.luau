test("a kill heals the killer", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local killer = game:spawn("character", "base:trooper")
	local victim = game:spawn("character", "base:scout", { position = vector.create(50, 0, 0) })
	killer.health = 50
	victim:damage(1000, killer)
	t:run { ticks = 1 }
	assert(killer.health == 50 + killer.max_health * settings.heal, `the killer has {killer.health} health`)
end)
