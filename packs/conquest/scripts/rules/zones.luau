--!strict
-- What happens on each planet: counting who is there, colonising, and the yield.

local guards = require("./guards")
local map = require("./map")
local ranks = require("./ranks")
local state = require("@conquest/state")

type Seat = state.Seat
type Site = state.Site

local zones = {}

local function count_forces(game: Game, site: Site)
	local forces, params = site.forces, game.params
	for _, team in ipairs(state.TEAMS) do
		forces[team].players, forces[team].guards = 0, 0
	end
	for _, seat in ipairs(state.of(game).seats) do
		if seat.site == site then
			forces[seat.team].players += 1
		end
	end
	for _, guard in ipairs(site.guards) do
		local force = guard.valid and forces[guard.team or ""]
		if force then
			force.guards += 1
		end
	end
	for _, team in ipairs(state.TEAMS) do
		local force = forces[team]
		force.power = force.players * params.players.power + force.guards * params.guards.power
	end
end

-- A team's characters on foot in the zone, from the middle out. An owner who has the planet to itself is not sought.
local function in_zone(game: Game, site: Site, team: string): { Entity }
	if site.forces[team].power == 0 or (site.owner == team and site.forces[state.enemy_of(team)].power == 0) then
		return {}
	end
	return game:near(site.zone, game.params.zone.radius, { kind = "character", team = team })
end

-- The players among `present` who could take the planet. Guards only hold it.
local function settlers(game: Game, site: Site, present: { Entity }): { Seat }
	local found = {}
	for _, seat in ipairs(state.of(game).seats) do
		if seat.site == site and seat.team ~= site.owner and table.find(present, seat.entity :: Entity) then
			table.insert(found, seat)
		end
	end
	return found
end

-- Gives a planet to a team, with its shield and its first guards.
function zones.colonise(game: Game, site: Site, team: string)
	local from, resource = site.owner, content.get("mineral", site.resource or "")
	map.hand_over(site, team)
	site.planet.shield = site.planet.max_shield
	site.claimant, site.progress, site.attacked_at = nil, 0, nil
	local room = game.params.guards.most - site.forces[team].guards
	for _ = 1, if resource then math.min(game.params.guards.free, room) else 0 do
		guards.post(game, site, team, resource.guard)
	end
	game:effect("colonised", site.zone, { team = team })
	game:emit("colonised", { planet = site.planet, team = team, from = from })
end

local function fill_bar(game: Game, site: Site, present: { Entity }, seconds: number)
	local rules, seats = game.params.zone, settlers(game, site, present)
	if #seats == 0 then
		site.progress = math.max(site.progress - seconds / rules.fade_seconds, 0)
		site.claimant = if site.progress > 0 then site.claimant else nil
		return
	end
	local team = seats[1].team
	if site.claimant ~= team then
		site.claimant, site.progress = team, 0
	end
	site.progress += seconds / rules.seconds
	if site.progress >= 1 then
		zones.colonise(game, site, team)
		for _, seat in seats do
			ranks.reward(game, seat, "planet")
		end
	end
end

local function pay_yield(team: state.Team, resource: string, seconds: number)
	local definition = content.get("mineral", resource)
	local amount = if definition then definition.yield * seconds else 0
	team.stock[resource] = (team.stock[resource] or 0) + amount
	team.gathered += amount
end

-- Notes that a planet is under attack, and says so when that begins.
function zones.raise_alarm(game: Game, site: Site)
	if not state.is_attacked(game, site) then
		game:emit("attacked", { planet = site.planet, team = site.owner })
	end
	site.attacked_at = game.time
end

-- Moves one planet on by `seconds`.
function zones.update(game: Game, site: Site, seconds: number)
	count_forces(game, site)
	local first, second = in_zone(game, site, state.TEAMS[1]), in_zone(game, site, state.TEAMS[2])
	-- Guards read these, whichever pack their branch comes from.
	local stats = site.planet.stats
	stats[`intruder_for_{state.TEAMS[1]}`], stats[`intruder_for_{state.TEAMS[2]}`] = second[1], first[1]
	site.is_contested = #first > 0 and #second > 0

	local owner, resource = site.owner, site.resource
	if owner and site.forces[state.enemy_of(owner)].players > 0 then
		zones.raise_alarm(game, site)
	end
	if owner and resource then
		pay_yield(state.of(game).teams[owner], resource, seconds)
	end
	if resource and not site.is_contested then
		fill_bar(game, site, if #first > 0 then first else second, seconds)
	end
end

return zones
