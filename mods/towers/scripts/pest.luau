--!strict
-- A pest's own script: its armor, and its two ways to end.

local state = require("@towers/state")
local ui = require("@base/ui")

-- No armor stops this fraction of a hit, so that no tower is useless.
local LEAST_DAMAGE = 0.25

local function absorb(_: Game, event: DamageEvent)
	event.amount = math.max(event.amount - event.entity.stats.armor, event.amount * LEAST_DAMAGE)
end

local function drop_gold(game: Game, event: DiedEvent)
	local pest = event.entity
	state.of(game).kills += 1
	state.earn(game, pest.stats.bounty)
	game:draw(`bounty-{pest.id}`, {
		label = { key = "towers-bounty", args = { gold = pest.stats.bounty } },
		position = pest.position + vector.create(0, 1.5, 0),
		color = ui.WARN,
		seconds = 0.8,
	})
end

local function bite(game: Game, event: { entity: Entity })
	local pest, match = event.entity, state.of(game)
	if pest.valid then
		match.lives = math.max(match.lives - pest.stats.bite, 0)
		game:effect("bite", pest.center)
		pest:remove()
	end
end

local handlers: Handlers = {
	before = { damage = absorb },
	on = { died = drop_gold, ["towers:bite"] = bite },
}

return handlers
