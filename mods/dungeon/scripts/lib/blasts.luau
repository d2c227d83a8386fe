--!strict
-- Damage to every enemy in a circle, at once or after a warning on the floor.

local blasts = {}

export type Blast = { source: Entity, position: vector, radius: number, damage: number, effect: string }

local WARNING_SECONDS = 1.3
local SHOVE = 400

function blasts.burst(game: Game, blast: Blast)
	game:effect(blast.effect, blast.position + vector.create(0, 0.5, 0))
	for _, victim in game:near(blast.position, blast.radius + 2) do
		-- Measured along the floor, so that the ring shows exactly who is hit.
		local away = (victim.position - blast.position) * vector.create(1, 0, 1)
		local distance = vector.magnitude(away)
		if distance < blast.radius and victim.max_health > 0 and victim.team ~= blast.source.team then
			victim:damage(blast.damage, blast.source)
			victim:push(away * SHOVE / math.max(distance, 0.1))
		end
	end
end

-- Draws one red ring for each blast, and sets them off when the rings go.
function blasts.warn(game: Game, key: string, list: { Blast })
	local rings: { Shape } = {}
	for index, blast in list do
		blast.source:pose("wind_up", WARNING_SECONDS)
		rings[index] = { ring = blast.radius, position = blast.position, width = 0.12, fill = 0.3, color = "#ff3020", seconds = WARNING_SECONDS }
		game:after(WARNING_SECONDS, "blast", blast)
	end
	game:draw(key, rings)
end

local handlers: Handlers = {
	on = {
		["dungeon:blast"] = function(game: Game, blast: Blast)
			if blast.source.valid then
				blasts.burst(game, blast)
			end
		end,
	},
}

blasts.handlers = handlers

return blasts
