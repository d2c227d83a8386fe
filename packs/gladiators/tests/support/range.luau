--!strict
-- Sets up the firing range, and works a gladiator's controls.

local range = {}

type Orders = { fire: (Entity | vector)?, secondary: (Entity | vector)?, grapple: vector?, jump: boolean? }

-- An empty boxcar, with a gladiator 6 m behind its middle, facing forward.
function range.open(t: Test): (Game, Entity)
	local game = t:start("gladiators:range", { seed = 1 })
	for _, block in game:entities { tag = "cover" } do
		block:remove()
	end
	local position = vector.create(0, 0, -6)
	local gladiator =
		game:spawn("character", "gladiator", { team = "gladiators", position = position, behavior = "puppet" })
	t:run { seconds = 0.2 }
	return game, gladiator
end

-- An enemy who stands still.
function range.target(game: Game, id: string, position: vector): Entity
	return game:spawn("character", id, { team = "machines", position = position, behavior = "puppet" })
end

-- Holds controls down for a while, and lets go.
function range.hold(t: Test, gladiator: Entity, seconds: number, orders: Orders)
	gladiator.memory.orders = orders
	t:run { seconds = seconds }
	gladiator.memory.orders = nil
end

-- Selects a mode and pulls the second trigger: briefly, unless `seconds` says otherwise.
function range.fire(t: Test, gladiator: Entity, mode: string, target: Entity | vector, seconds: number?)
	gladiator:select_secondary(mode)
	range.hold(t, gladiator, seconds or 0.05, { secondary = target })
end

-- The greatest height that something reaches in the next seconds.
function range.peak(t: Test, entity: Entity, seconds: number): number
	local peak = 0
	for _ = 1, seconds * 20 do
		t:run { seconds = 0.05 }
		peak = math.max(peak, entity.position.y)
	end
	return peak
end

return range
