--!strict
-- Crates, and the repair kits inside them.

local state = require("./state")

local cargo = {}

-- Replaces the level's broken crates.
function cargo.restock(game: Game)
	local match = state.of(game)
	local level = content.get("level", match.level)
	for _ = #game:entities { definition = level.crate } + 1, level.crates do
		local position = match.carriage:spawn_point { from = "floor", radius = 0.9, height = 1.8 }
		if position then
			game:spawn("prop", level.crate, { position = position })
		end
	end
end

-- May leave a kit where the center of a crate was.
function cargo.spill(game: Game, center: vector)
	local repair = game.params.repair
	if math.random() < repair.chance then
		local depth = content.get("prop", repair.kit).collider.size[2] / 2
		game:spawn("prop", repair.kit, { position = center - vector.create(0, depth, 0) })
	end
end

-- Gives each kit to a hurt gladiator who is touching it.
function cargo.mend(game: Game)
	for _, kit in game:entities { tag = "repair" } do
		for _, gladiator in kit:inside { team = state.GLADIATORS } do
			if gladiator.health < gladiator.max_health then
				gladiator.health = math.min(gladiator.health + kit.stats.health, gladiator.max_health)
				game:sound("base:purchase", { position = kit.center })
				kit:remove()
				break
			end
		end
	end
end

return cargo
