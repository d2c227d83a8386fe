--!strict
-- Posting and buying guards.

local cast = require("./cast")
local map = require("./map")
local places = require("@base/places")
local state = require("@conquest/state")

type Site = state.Site

local guards = {}

-- Puts a guard in a planet's zone, or `spread` meters round it, for nothing.
function guards.post(game: Game, site: Site, team: string, character: string, spread: number?): Entity
	local rules = game.params.guards
	local spot = places.near(site.planet, site.zone, spread or game.params.zone.radius * 0.85)
	local position = map.room_near(game, site, spot, 0.7)
	local guard = cast.spawn(game, character, { team = team, position = position, behavior = rules.behavior })
	guard:modify("guard", rules.strength)
	guard.memory.guards = site
	table.insert(site.guards, guard)
	site.forces[team].guards += 1
	site.forces[team].power += rules.power
	return guard
end

-- Takes a dead guard off its planet's roll, and says whether it was on one.
function guards.strike_off(entity: Entity): boolean
	local site: Site? = entity.memory.guards
	local place = if site then table.find(site.guards, entity) else nil
	if site and place then
		table.remove(site.guards, place)
	end
	return place ~= nil
end

-- Whether a team holds a planet, has room on it, and can pay for this resource's guard.
function guards.can_buy(game: Game, team: string, site: Site, resource: string): boolean
	local definition = content.get("mineral", resource)
	return site.owner == team
		and site.forces[team].guards < game.params.guards.most
		and definition ~= nil
		and (state.of(game).teams[team].stock[resource] or 0) >= definition.price
end

-- Pays for a guard and posts it. People and the AI both buy through this.
function guards.buy(game: Game, team: string, site: Site, resource: string): Entity?
	if not guards.can_buy(game, team, site, resource) then
		return nil
	end
	local definition = content.get("mineral", resource)
	state.of(game).teams[team].stock[resource] -= definition.price
	local guard = guards.post(game, site, team, definition.guard)
	game:emit("guard_bought", { entity = guard, planet = site.planet, team = team })
	return guard
end

return guards
