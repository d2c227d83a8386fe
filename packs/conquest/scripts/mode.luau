--!strict
-- Conquest. This file only joins events to the rules in `rules/`, and adds the handlers of the screens in `ui/`.

local guards = require("./rules/guards")
local handlers = require("@base/handlers")
local match = require("./rules/match")
local news = require("./ui/news")
local screen = require("./ui/screen")
local seats = require("./rules/seats")
local state = require("@conquest/state")
local zones = require("./rules/zones")

local function start(game: Game)
	match.set_up(game)
	if #game:players() == 0 then
		match.start_unattended(game)
	end
end

-- For other packs: gives a resource planet to a team, and says whether it could.
local function colonise(game: Game, planet: Entity, team: string): boolean
	local site = state.site_of(planet)
	if not site or not site.resource or not state.of(game).teams[team] then
		return false
	end
	zones.colonise(game, site, team)
	return true
end

-- For other packs: puts a free guard on a planet, for whoever holds it.
local function post_guard(game: Game, planet: Entity, character: string): Entity?
	local site = state.site_of(planet)
	return if site and site.owner then guards.post(game, site, site.owner, character) else nil
end

local rules: Handlers = {
	start = start,
	tick = match.tick,
	exports = { colonise = colonise, post_guard = post_guard },
	before = {
		damage = function(game, event)
			local site = state.site_of(event.entity)
			if site and not match.can_hurt(game, site, event.team, event.attacker) then
				event.cancel = true
			end
		end,
	},
	on = {
		died = function(game, event)
			match.count_death(game, event.entity, event.killer)
		end,
		boarded = function(game, event)
			local seat = state.seat_of(game, event.entity)
			if seat then
				seats.board(game, seat, event.vehicle)
			end
		end,
	},
}

return handlers.merge(rules, screen, news.handlers)
