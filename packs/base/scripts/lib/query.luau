--!strict
-- Chooses where to go, as Unreal's EQS does: a generator lays out candidates, and tests drop some and score the rest.
--
--     query.find {
--         name = "find cover",
--         query.cover { from = "target", radius = 12 },
--         query.distance { weight = -1 },
--         query.path {},
--     }
--
-- Any number may be the name of a param, or a function of the agent. A place is a key of `agent.memory`, or a function.
-- The latest run of each query is kept in `agent.memory.queries`, under its name, for the inspector to draw.

local ai = require("./ai")
local generators = require("./query/generators")
local options = require("./options")
local places = require("./places")
local search = require("./query/search")
local tests = require("./query/tests")

local query = {
	ring = generators.ring,
	grid = generators.grid,
	reachable = generators.reachable,
	cover = generators.cover,
	list = generators.list,

	distance = tests.distance,
	angle = tests.angle,
	path = tests.path,
	visible = tests.visible,
	hidden = tests.hidden,
	unclaimed = tests.unclaimed,
	random = tests.random,
	test = tests.test,
}

export type Query = {
	name: string,
	into: string?,
	per_think: options.Number?,
	retry_seconds: options.Number?,
	[number]: generators.Generator | tests.Test,
}

local INTO, PER_THINK, RETRY_SECONDS = "spot", 12, 1
-- The inspector draws a query for this many seconds after it has ended.
local DRAWN_SECONDS = 5

-- Sorts the tests into those for every candidate and those for the winner, and gives each a name of its own.
local function arrange(given: { any }): ({ tests.Test }, { tests.Test })
	if type(given[1]) ~= "table" or not rawget(given[1], "generate") then
		error("query.find takes a generator first, such as query.ring or query.cover, and then its tests", 3)
	end
	local all = table.move(given, 2, #given, #given[1].tests + 1, table.clone(given[1].tests))
	local first, last, uses = {}, {}, {}
	for _, item in ipairs(all) do
		if type(item) ~= "table" or not rawget(item, "prepare") then
			error("query.find takes only tests after its generator, such as query.distance or query.test", 3)
		end
		local test: tests.Test = table.clone(item) :: any
		uses[test.name] = (uses[test.name] or 0) + 1
		test.name ..= if uses[test.name] > 1 then ` {uses[test.name]}` else ""
		table.insert(if test.is_last and not test.weight then last else first, test)
	end
	return first, last
end

-- A leaf that puts the best candidate in `agent.memory[into]` and succeeds, or fails if none is left. It runs for as
-- many thinks as that takes, at `per_think` candidates in each. After a failure it fails at once for `retry_seconds`,
-- or else under a reactive selector it would keep cutting off the branches below it.
function query.find(given: Query): Node
	local known = { name = "text", into = "text?", per_think = "amount?", retry_seconds = "amount?" }
	options.check("query.find", given, known, "list")
	local first, last = arrange(given :: any)
	local name, generator = given.name, given[1] :: generators.Generator

	local function latest(agent: Agent): search.Search?
		local queries = agent.memory.queries
		return queries and queries[name]
	end

	local function begin(agent: Agent, now: number): (search.Search?, string?)
		local before = latest(agent)
		if before and before.failure and now < before.time + options.amount(agent, given.retry_seconds, RETRY_SECONDS) then
			return nil, before.failure
		end
		local around: (Entity | vector)?, missing: string? = agent, nil
		if generator.around then
			around, missing = options.place(agent, generator.around)
		end
		if not around then
			return nil, missing
		end
		local run, memory = search.new(generator.generate(agent, places.of(around)), now), agent.memory
		memory.queries = memory.queries or {}
		memory.queries[name] = run
		return run, nil
	end

	local function tick(agent: Agent, state: any): (Status, any)
		local now, refusal = agent.game.time, nil
		if not state.search then
			state.search, refusal = begin(agent, now)
		end
		local run: search.Search? = state.search
		if not run then
			return bt.FAILURE, refusal
		end
		run.time = now
		search.advance(agent, run, first, last, math.max(options.amount(agent, given.per_think, PER_THINK), 1))
		local best = run.best
		if not best then
			return if run.failure then bt.FAILURE else bt.RUNNING, run.failure
		end
		agent.memory[given.into or INTO] = run.entities[best] or run.points[best]
		local parts = {}
		for test, values in run.parts do
			parts[test] = values[best]
		end
		-- Only the winner's parts are worth their room in every save and snapshot.
		run.parts = {}
		return bt.SUCCESS, parts
	end

	local function draw(agent: Agent): { Shape }?
		local run = latest(agent)
		return if run and agent.game.time - run.time <= DRAWN_SECONDS then search.draw(run) else nil
	end

	return bt.action(name, { tick = tick, draw = draw })
end

-- A leaf that walks right up to what a query has put in `agent.memory[key]`, which by default is `spot`.
function query.walk_to(key: string?): Node
	options.check("query.walk_to", { key = key }, { key = "text?" })
	return ai.walk_to(`walk to {key or INTO}`, function(agent: Agent): vector?
		local place = options.place(agent, key or INTO)
		return place and places.of(place)
	end, 0.5)
end

return query
