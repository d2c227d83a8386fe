--!strict
-- An ordinary match that keeps a crowd of extra guards alive on the resource planets, to measure what they cost.
-- They never pause on their beat.

local guards = require("./rules/guards")
local handlers = require("@base/handlers")
local main = require("./mode")
local state = require("@conquest/state")

local TOP_UP_TICKS = 30
-- They arrive within this many meters of the zone.
local SPREAD = 13
-- Their health is multiplied by this, so that the time goes on fighting and not on replacing the dead.
local TOUGHNESS = 50

local function top_up(game: Game)
	local colonies: { state.Site } = {}
	for _, site in state.of(game).sites do
		if site.resource then
			table.insert(colonies, site)
		end
	end
	local crowd: { Entity } = game.memory.crowd
	for index = 1, game.choices.guards do
		if not state.living(crowd[index]) then
			local site, round = colonies[index % #colonies + 1], index // #colonies
			local team = if game.choices.activity == "fighting" then state.TEAMS[round % 2 + 1] else site.half
			local resources = content.list("mineral")
			local character = content.get("mineral", resources[round % #resources + 1]).guard
			crowd[index] = guards.post(game, site, team, character, SPREAD)
			crowd[index]:set_behavior(game.params.guards.behavior, { pause = 0 })
			crowd[index]:modify("drill", { health = TOUGHNESS })
		end
	end
end

local function start(game: Game)
	game.memory.crowd = {}
	top_up(game)
end

local function tick(game: Game)
	if game.tick % TOP_UP_TICKS == 0 then
		top_up(game)
	end
end

return handlers.merge(main, { start = start, tick = tick })
