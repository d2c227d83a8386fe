test("a scout on guard fires the singularity, and lets it burst", function(t)
	local game = t:start("base:empty", { seed = 1 })
	game:spawn("planet", "conquest:jade")
	local function spawn(id: string, team: string, x: number, behavior: string): Entity
		return game:spawn("character", id, { team = team, position = vector.create(x, 30, 0), behavior = behavior })
	end
	local scout = spawn("base:scout", "humans", 0, "conquest:guard")
	local enemy = spawn("base:heavy", "replicants", 6, "conquest:idle")
	-- This cannot hurt people, so any harm is the singularity's.
	scout:equip("conquest:cannon")
	t:run { seconds = 4 }
	assert(scout.secondary == "gladiators:singularity", `it has {scout.secondary}`)
	assert(enemy.shield < enemy.max_shield, "it never burst")
end)
