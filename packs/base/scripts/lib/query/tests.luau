--!strict
-- What a query asks of each candidate. A test that gives a number drops what is outside its `min` and `max`, and scores
-- by its `weight`. One that gives true or false drops what is false, unless it has a `weight`.

local claims = require("../claims")
local options = require("../options")
local places = require("../places")

local tests = {}

type Number = options.Number
type Place = options.Place

-- Judges the candidate at `point`, which may be an `entity`. Nil drops it, and a second result moves it there.
export type Measure = (point: vector, entity: Entity?) -> ((number | boolean)?, ...vector?)
export type Test = {
	name: string,
	-- `prepare` is given what these stand for, once in each think. The query fails if one is missing.
	places: { Place },
	prepare: (agent: Agent, ...any) -> Measure,
	min: Number?,
	max: Number?,
	ideal: Number?,
	weight: Number?,
	-- With no `weight`, it is asked only of the winner, then of the next best, and so on until one passes.
	is_last: boolean?,
	-- Whether it drops candidates even with no limits.
	can_drop: boolean?,
	-- How many plain candidates of a think's share each use is worth.
	cost: number?,
}
-- What any test that gives a number takes.
type Limits = { name: string?, min: Number?, max: Number?, ideal: Number?, weight: Number? }
type Sighting = { from: Place?, name: string?, weight: Number? }

-- A search for a path takes about as long as this many candidates do.
local PATH_COST = 6
-- A path that ends further than this from a candidate has only got near it.
local ARRIVED = 0.9

local function itself(agent: Agent): (Entity | vector)?
	return agent
end

local function name_of(place: Place?): string
	return if type(place) == "string" then place elseif place then "a place" else "itself"
end

local function with_limits(known: { [string]: string }): { [string]: string }
	known.name, known.min, known.max, known.ideal, known.weight = "text?", "amount?", "amount?", "amount?", "amount?"
	return known
end

local function limited(given: any, test: Test): Test
	test.name = given.name or test.name
	test.min, test.max, test.ideal, test.weight = given.min, given.max, given.ideal, given.weight
	if given.ideal and not given.weight then
		error(`"{test.name}" has an \`ideal\`, so it needs a \`weight\``, 3)
	elseif not (given.min or given.max or given.weight or test.can_drop == true) then
		error(`"{test.name}" would do nothing: give it a \`min\`, a \`max\` or a \`weight\``, 3)
	end
	return test
end

-- The straight distance `to` a place, or else to the agent.
function tests.distance(given: Limits & { to: Place? }): Test
	options.check("query.distance", given, with_limits { to = "place?" })
	local function prepare(_: Agent, to: Entity | vector): Measure
		local there = places.of(to)
		return function(point)
			return vector.magnitude(point - there)
		end
	end
	return limited(given, { name = `distance to {name_of(given.to)}`, places = { given.to or itself }, prepare = prepare })
end

-- Degrees round a place `at`: from 0 on the side of `from`, through 90 on a flank, to 180 behind. Without `from`, 0 is
-- the way that an entity faces, and for a point it is the agent's side.
function tests.angle(given: Limits & { at: Place, from: Place? }): Test
	options.check("query.angle", given, with_limits { at = "place", from = "place?" })
	local function prepare(_: Agent, at: Entity | vector, from: Entity | vector): Measure
		local center = places.of(at)
		local front = if given.from or type(at) == "vector" then places.of(from) - center else (at :: Entity).forward
		return function(point)
			return math.deg(vector.angle(front, point - center))
		end
	end
	local name = `angle at {name_of(given.at)}`
	return limited(given, { name = name, places = { given.at, given.from or itself }, prepare = prepare })
end

-- The length of the walk `from` a place, or else from the agent. It drops whatever there is no way to.
function tests.path(given: Limits & { from: Place? }): Test
	options.check("query.path", given, with_limits { from = "place?" })
	local function prepare(agent: Agent, from: Entity | vector): Measure
		local game, start = agent.game, places.of(from)
		local body = if agent.kind == "character" then content.get("character", agent.definition) else {}
		local walker: any = { radius = body.radius, height = body.height, step = body.step, slope = body.slope }
		return function(point, entity)
			local waypoints, last, length = game:path(from, entity or point, walker), start, 0
			for _, waypoint in ipairs(waypoints or {}) do
				last, length = waypoint, length + vector.magnitude(waypoint - last)
			end
			return if waypoints and (entity or vector.magnitude(point - last) <= ARRIVED) then length else nil
		end
	end
	local from: Place = given.from or itself
	local test: Test = { name = "path", places = { from }, prepare = prepare, can_drop = true, is_last = true, cost = PATH_COST }
	return limited(given, test)
end

local function sighting(given: Sighting, word: string, wanted: boolean): Test
	local function prepare(agent: Agent, from: Entity | vector): Measure
		local game, feet, fallback = agent.game, places.of(from), agent.up
		local watcher = if type(from) == "vector" then agent else from :: Entity
		local eye = feet + places.up(game, feet, fallback) * places.eye_height(watcher)
		local waist, ignore = vector.magnitude(agent.center - agent.position), { watcher }
		return function(point, entity)
			local middle = if entity then entity.center else point + places.up(game, point, fallback) * waist
			local hit = places.obstacle(game, eye, middle, ignore)
			return (not hit or hit.entity == entity) == wanted
		end
	end
	local name = given.name or `{word} from {name_of(given.from)}`
	return { name = name, places = { given.from or itself }, prepare = prepare, weight = given.weight }
end

-- Whether someone who stands at the place `from` would see the agent there. Without `from`, whether the agent
-- sees it from where it is.
function tests.visible(given: Sighting): Test
	options.check("query.visible", given, { from = "place?", name = "text?", weight = "amount?" })
	return sighting(given, "visible", true)
end

-- Whether they would not.
function tests.hidden(given: Sighting): Test
	options.check("query.hidden", given, { from = "place?", name = "text?", weight = "amount?" })
	return sighting(given, "hidden", false)
end

-- Drops what a `claims.hold` of this `key` would be refused. It is asked last, so the answer still holds for a `hold`
-- that comes straight after the query.
function tests.unclaimed(given: { key: string, limit: Number?, radius: Number? }): Test
	options.check("query.unclaimed", given, { key = "text", limit = "amount?", radius = "amount?" })
	local function prepare(agent: Agent): Measure
		local limit = given.limit and options.amount(agent, given.limit, 0)
		local radius = given.radius and options.amount(agent, given.radius, 0)
		return function(point, entity)
			return (claims.is_free(agent, given.key, { of = entity or point, limit = limit, radius = radius }))
		end
	end
	return { name = "unclaimed", places = {}, prepare = prepare, is_last = true }
end

-- A random score, so that agents do not all choose alike.
function tests.random(given: { weight: Number }): Test
	options.check("query.random", given, { weight = "amount" })
	local function prepare(): Measure
		return function()
			return math.random()
		end
	end
	return { name = "random", places = {}, prepare = prepare, weight = given.weight }
end

-- A test of your own. `measure` returns a number, or true or false; nil drops the candidate.
function tests.test(given: Limits & { name: string, measure: (agent: Agent, point: vector, entity: Entity?) -> any }): Test
	local known = with_limits { measure = "callback" }
	known.name = "text"
	options.check("query.test", given, known)
	local function prepare(agent: Agent): Measure
		return function(point, entity)
			local value = given.measure(agent, point, entity)
			local kind = type(value)
			if kind ~= "nil" and kind ~= "boolean" and not (kind == "number" and math.abs(value) < math.huge) then
				error(`the test "{given.name}" must return a finite number, true, false or nil, not {value}`, 0)
			elseif kind == "boolean" and (given.min or given.max or given.ideal) then
				error(`the test "{given.name}" has a \`min\`, \`max\` or \`ideal\`, so it must return a number`, 0)
			end
			return value
		end
	end
	return limited(given, { name = given.name, places = {}, prepare = prepare, can_drop = true })
end

return tests
