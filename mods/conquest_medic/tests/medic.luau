test("a new colony gets a medic, and its guards heal each other", function(t)
	local game = t:start("conquest:main", { seed = 1 })
	t:run { seconds = 4 }
	local planet = game:entities({ definition = "conquest:jade" })[1]
	assert(game:call("conquest:main", "colonise", planet, "humans"))
	t:run { seconds = 0.5 }
	assert(#game:near(planet.stats.zone, 15, { definition = "medic" }) == 1, "it has no medic")
	local patient = game:near(planet.stats.zone, 15, { definition = "base:grenadier" })[1]
	patient.health = 10
	t:run { seconds = 12 }
	assert(patient.health == patient.max_health, `it has {patient.health} health`)
end)
