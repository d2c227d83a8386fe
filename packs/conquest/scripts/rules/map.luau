--!strict
-- Lays out the planets, their zones and the asteroids, and finds room on the ground.

local places = require("@base/places")
local state = require("@conquest/state")

type Site = state.Site

local map = {}

local NORTH = vector.create(0, 1, 0)
local HALF_TURN = vector.create(-1, 1, -1)
local LAMPS = 14
-- Scenery is no taller than this.
local TREETOPS = 7

-- The point on a planet's ground that is `meters` from its north pole, on a bearing in turns.
local function from_pole(planet: Entity, meters: number, bearing: number): vector
	local tilt, angle = meters / planet.radius, bearing * 2 * math.pi
	return planet:surface(
		vector.create(math.sin(tilt) * math.sin(angle), math.cos(tilt), math.sin(tilt) * math.cos(angle))
	)
end

-- Whether no scenery, prop or ship stands within `radius` of a point on the ground.
local function is_clear(game: Game, planet: Entity, point: vector, radius: number): boolean
	local up = places.direction(point - planet.position)
	local east = places.direction(vector.cross(up, vector.create(1, 0.1, 0.3)))
	local north = vector.cross(up, east)
	-- The rays fall in a sunflower's pattern, which covers a disc evenly.
	local rays = math.ceil(radius * radius * 4)
	for ray = 0, rays do
		local offset = (east * math.cos(ray * 2.4) + north * math.sin(ray * 2.4)) * radius * math.sqrt(ray / rays)
		local top = planet:surface(point + offset - planet.position, TREETOPS)
		if game:raycast(top, planet.position - top, TREETOPS - 0.2) then
			return false
		end
	end
	return true
end

-- `point`, or somewhere near it, with `radius` meters of room all round.
function map.room_near(game: Game, site: Site, point: vector, radius: number): vector
	local candidate = point
	for attempt = 1, 12 do
		if is_clear(game, site.planet, candidate, radius) then
			break
		end
		candidate = places.near(site.planet, point, radius + attempt * 0.6)
	end
	return candidate
end

-- Where a seat's ship lands. Each has its own pad on every planet, and its opposite number has that pad on the twin.
function map.pad(game: Game, site: Site, seat: state.Seat): vector
	local bearing = seat.place / 3 + (if site.half == seat.team then 0 else 1 / 6)
	local meters = if site == seat.home then game.params.zone.radius * 1.8 else game.params.zone.pads
	return from_pole(site.planet, meters, bearing)
end

-- Gives a planet, its shield and its zone a team's color.
function map.hand_over(site: Site, team: string)
	site.owner = team
	site.planet.team = team
	for _, marker in site.markers do
		marker.team = team
	end
end

local function add_site(game: Game, definition: string, center: vector, half: string, resource: string?): Site
	local sites = state.of(game).sites
	local planet = game:spawn("planet", definition, { position = center })
	local zone = planet:surface(NORTH)
	local markers = { game:spawn("prop", "beacon", { team = "nobody", position = zone }) }
	for lamp = 1, if resource then LAMPS else 0 do
		local position = from_pole(planet, game.params.zone.radius, lamp / LAMPS)
		local options: SpawnOptions = { team = "nobody", position = position, forward = zone - position }
		table.insert(markers, game:spawn("prop", "zone_lamp", options))
	end
	local site: Site = {
		index = #sites + 1,
		planet = planet,
		definition = definition,
		center = center,
		radius = planet.radius,
		zone = zone,
		markers = markers,
		half = half,
		resource = resource,
		is_exposed = false,
		progress = 0,
		is_contested = false,
		guards = {},
		forces = {},
	}
	for _, team in state.TEAMS do
		site.forces[team] = { players = 0, guards = 0, power = 0 }
	end
	planet.memory.site = site
	planet.stats.zone = zone
	table.insert(sites, site)
	return site
end

local function strew_asteroids(game: Game)
	local field = game.params.asteroids
	for _ = 1, field.pairs do
		local position = places.vector(field.within)
			* vector.create(math.random() * 2 - 1, math.random() * 2 - 1, math.random())
		local has_room = true
		for _, site in state.of(game).sites do
			has_room = has_room and vector.magnitude(site.center - position) > field.clearance
		end
		if has_room then
			local prop, forward = field.props[math.random(#field.props)], places.random_direction()
			game:spawn("prop", prop, { position = position, forward = forward })
			game:spawn("prop", prop, { position = position * HALF_TURN, forward = forward * HALF_TURN })
		end
	end
end

-- Spawns it all, and returns each team's homes.
function map.build(game: Game): { [string]: { Site } }
	local homes: { [string]: { Site } } = {}
	for side, team in state.TEAMS do
		local turn = if side == 1 then vector.one else HALF_TURN
		homes[team] = {}
		for _, home in game.params.homes do
			local site = add_site(game, home.planets[side], places.vector(home.position) * turn, team, nil)
			map.hand_over(site, team)
			table.insert(homes[team], site)
		end
		for _, colony in game.params.colonies do
			add_site(game, colony.planets[side], places.vector(colony.position) * turn, team, colony.resource)
		end
	end
	strew_asteroids(game)
	return homes
end

return map
