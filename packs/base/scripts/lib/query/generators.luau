--!strict
-- Where a query's candidates come from. Each generator lays them out `around` a place, or else round the agent.

local options = require("../options")
local places = require("../places")
local tests = require("./tests")

local generators = {}

type Number = options.Number
type Place = options.Place

export type Generator = {
	around: Place?,
	generate: (agent: Agent, center: vector) -> { Entity | vector },
	-- These come before the query's own tests.
	tests: { tests.Test },
}
type Area = { around: Place?, radius: Number?, climb: Number? }
type Grid = Area & { spacing: Number? }

-- The inspector draws up to 1,000 shapes for an agent, and a candidate is two.
local MOST = 400
local RADIUS, SPACING, COUNT, CLIMB = 10, 3, 12, 1
-- Meters left between a body in cover and what it hides behind.
local GAP = 0.4

local function check_count(count: number)
	if not (count <= MOST) then
		error(`a query may have {MOST} candidates, and this one would have {math.ceil(count)}`, 0)
	end
end

local function positive(agent: Agent, name: string, amount: Number?, default: number): number
	local value = options.amount(agent, amount, default)
	if not (value > 0) then
		error(`a query's \`{name}\` must be above 0, not {value}`, 0)
	end
	return value
end

-- Gives the point so many meters ahead of `center` and to its left, level with it or along the curve of the planet.
local function plane(agent: Agent, center: vector): (ahead: number, left: number) -> vector
	local up, planet = places.up(agent.game, center, agent.up), agent.planet
	local axis = if math.abs(up.z) < 0.9 then vector.create(0, 0, 1) else vector.create(1, 0, 0)
	local side = vector.normalize(vector.cross(up, axis))
	local forward = vector.cross(side, up)
	local core = if planet then planet.position else vector.zero
	local altitude = if planet then vector.dot(center - planet:surface(center - core), up) else 0
	return function(ahead, left)
		local point = center + forward * ahead + side * left
		return if planet then planet:surface(point - core, altitude) else point
	end
end

-- Lowers the agent's body onto the ground, from `climb` above a candidate to twice that below it.
local function on_ground(given: Area): tests.Test
	local function prepare(agent: Agent): tests.Measure
		local game, radius, ignore = agent.game, agent.radius, { agent }
		local climb = positive(agent, "climb", given.climb, CLIMB)
		return function(point)
			local up = places.up(game, point, vector.zero)
			if up == vector.zero then
				return true
			end
			local middle = point + up * radius
			local hit = places.obstacle(game, middle + up * climb, middle - up * climb * 2, ignore, radius)
			if not hit or hit.distance == 0 then
				return false
			end
			return true, hit.position - up * radius
		end
	end
	return { name = "room to stand", places = {}, prepare = prepare }
end

local function with_area(known: { [string]: string }): { [string]: string }
	known.around, known.radius, known.climb = "place?", "amount?", "amount?"
	return known
end

local function grid(given: Grid, first: { tests.Test }): Generator
	local function generate(agent: Agent, center: vector): { Entity | vector }
		local spacing = positive(agent, "spacing", given.spacing, SPACING)
		local cells = positive(agent, "radius", given.radius, RADIUS) / spacing
		check_count(math.pi * cells ^ 2)
		local at, points = plane(agent, center), {}
		for row = -math.floor(cells), cells do
			local half = math.floor(math.sqrt(cells ^ 2 - row ^ 2))
			for column = -half, half do
				table.insert(points, at(row * spacing, column * spacing))
			end
		end
		return points :: { any }
	end
	return { around = given.around, generate = generate, tests = first }
end

-- `count` points on a circle of this `radius`. With more `rings`, the others are evenly spaced inside it.
function generators.ring(given: Area & { count: Number?, rings: Number? }): Generator
	options.check("query.ring", given, with_area { count = "amount?", rings = "amount?" })
	local function generate(agent: Agent, center: vector): { Entity | vector }
		local radius = positive(agent, "radius", given.radius, RADIUS)
		local count = math.ceil(positive(agent, "count", given.count, COUNT))
		local rings = math.ceil(positive(agent, "rings", given.rings, 1))
		check_count(count * rings)
		local at, points = plane(agent, center), {}
		for ring = 1, rings do
			for step = 1, count do
				local angle, distance = 2 * math.pi * (step + (rings - ring) / 2) / count, radius * ring / rings
				table.insert(points, at(distance * math.cos(angle), distance * math.sin(angle)))
			end
		end
		return points :: { any }
	end
	return { around = given.around, generate = generate, tests = { on_ground(given) } }
end

-- Points `spacing` meters apart, within `radius`.
function generators.grid(given: Grid): Generator
	options.check("query.grid", given, with_area { spacing = "amount?" })
	return grid(given, { on_ground(given) })
end

-- Those of a grid that are a walk of at most `radius` from its middle.
function generators.reachable(given: Grid): Generator
	options.check("query.reachable", given, with_area { spacing = "amount?" })
	local within_reach = tests.path { name = "reachable", from = given.around, max = given.radius or RADIUS }
	return grid(given, { on_ground(given), within_reach })
end

-- Points close behind whatever would hide the agent `from` a place: a prop, a wall of a level, a planet's rocks. Each
-- point of a grid slides toward that place until it meets something, so nothing has to be marked as cover.
function generators.cover(given: Grid & { from: Place }): Generator
	options.check("query.cover", given, with_area { from = "place", spacing = "amount?" })
	local function prepare(agent: Agent, from: Entity | vector, around: (Entity | vector)?): tests.Measure
		local game, threat, center = agent.game, places.of(from), places.of(around or agent)
		local waist, gap = agent.center - agent.position, agent.radius + GAP
		local radius = options.amount(agent, given.radius, RADIUS)
		local ignore = { if type(from) == "vector" then agent else from :: Entity }
		return function(point)
			local hit = places.obstacle(game, point + waist, threat + waist, ignore)
			local spot = hit and hit.position + hit.normal * gap - waist
			return spot ~= nil and vector.magnitude(spot - center) <= radius, spot
		end
	end
	local behind: tests.Test = { name = "behind cover", places = { given.from, given.around :: Place }, prepare = prepare }
	return grid(given, { behind, on_ground(given), tests.hidden { from = given.from } })
end

-- The points or entities that a function returns, just where they are.
function generators.list(items: (agent: Agent) -> { any }): Generator
	options.check("query.list", { items = items }, { items = "callback" })
	local function generate(agent: Agent): { Entity | vector }
		local list = items(agent)
		if type(list) ~= "table" then
			error(`the function of query.list must return a list, not {type(list)}`, 0)
		end
		check_count(#list)
		for _, item in ipairs(list) do
			local kind = options.type_of(item)
			if kind ~= "vector" and kind ~= "entity" then
				error(`the list of query.list must hold entities and vectors, not a {kind}`, 0)
			end
		end
		return list
	end
	return { generate = generate, tests = {} }
end

return generators
