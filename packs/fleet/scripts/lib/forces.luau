--!strict
-- Each side's ships and turrets. None of them is ever replaced.

local places = require("@base/places")

local forces = {}

export type Strength = { ships: number, turrets: number }

-- A formation is a stack of arrowheads, each of this many ships, this many meters apart.
local WING, SPACING = 21, 15

-- 0, 1, -1, 2, -2 and so on, for an index from 0.
local function outward(index: number): number
	return math.ceil(index / 2) * (if index % 2 == 1 then 1 else -1)
end

-- Spawns a ship that is already under way toward the middle of the field.
function forces.launch_ship(game: Game, id: string, team: string, position: vector): Entity
	local forward = vector.create(0, 0, if position.z > 0 then -1 else 1)
	local velocity = forward * content.get("vehicle", id).least_speed
	return game:spawn("vehicle", id, { team = team, position = position, forward = forward, velocity = velocity })
end

function forces.launch_fleet(game: Game, team: string, ships: number)
	local side = game.params.sides[team]
	local point = places.vector(side.launch)
	for index = 0, ships - 1 do
		local across, layer = outward(index % WING), index // WING
		local offset = vector.create(across, layer, math.abs(across) * math.sign(point.z) / 2)
		forces.launch_ship(game, side.ship, team, point + offset * SPACING)
	end
end

-- Puts an operator at each turret of a base.
function forces.man_turrets(game: Game, base: Entity, operator_id: string)
	for _, turret in base:mounted() do
		if turret:has_tag("fleet_turret") then
			local operator = game:spawn("character", operator_id, { team = base.team, position = turret.position })
			operator.memory.base = base
			operator:board(turret)
		end
	end
end

-- What a side has left. Players come back, so their ships do not count.
function forces.strength(game: Game, team: string): Strength
	local strength = { ships = 0, turrets = 0 }
	for _, vehicle in game:entities { kind = "vehicle", team = team } do
		if vehicle:has_tag("fleet_turret") then
			strength.turrets += 1
		elseif not vehicle.memory.seat then
			strength.ships += 1
		end
	end
	return strength
end

return forces
