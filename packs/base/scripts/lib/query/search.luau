--!strict
-- One run of a query, a share at a time. A search is plain data, so it can be saved halfway and go on under an edit.

local options = require("../options")
local places = require("../places")
local tests = require("./tests")

local search = {}

type Test = tests.Test

-- Its lists go by the candidate's number, which is far cheaper to make and to save than a table for each.
export type Search = {
	points: { vector },
	entities: { [number]: Entity? },
	-- For each candidate that has been tested: its score, or the name of the test that dropped it.
	results: { number | string },
	-- For each test with a weight: what it measured, and once all are scored, what that added to the score.
	parts: { [string]: { [number]: number } },
	is_scored: boolean?,
	best: number?,
	-- Why it found nothing.
	failure: string?,
	-- When it last did anything.
	time: number,
}
-- A test, made ready for one think.
type Ready = { test: Test, measure: tests.Measure, min: number, max: number }

function search.new(items: { Entity | vector }, now: number): Search
	local run: Search = { points = {}, entities = {}, results = {}, parts = {}, time = now }
	for index, item in ipairs(items) do
		run.points[index] = places.of(item)
		run.entities[index] = if type(item) == "vector" then nil else item :: Entity
	end
	return run
end

local function make_ready(agent: Agent, list: { Test }): ({ Ready }, string?)
	local ready: { Ready } = {}
	for index, test in ipairs(list) do
		local found = {}
		for at, place in ipairs(test.places) do
			local value, missing = options.place(agent, place)
			if missing then
				return ready, missing
			end
			found[at] = value
		end
		local min, max = options.amount(agent, test.min, -math.huge), options.amount(agent, test.max, math.huge)
		ready[index] = { test = test, measure = test.prepare(agent, table.unpack(found)), min = min, max = max }
	end
	return ready, nil
end

-- Puts one candidate through the tests. Returns the name of the one that dropped it, if any, and what it all cost.
local function try(run: Search, index: number, ready: { Ready }): (string?, number)
	local entity, cost = run.entities[index], 1
	if entity and not entity.valid then
		return "alive", cost
	end
	for _, each in ipairs(ready) do
		local test = each.test
		local value, moved = each.measure(run.points[index], entity)
		cost += test.cost or 0
		if type(value) == "number" then
			if value < each.min or value > each.max then
				return test.name, cost
			end
		elseif value == nil or (value == false and not test.weight) then
			return test.name, cost
		end
		run.points[index] = moved or run.points[index]
		if test.weight then
			run.parts[test.name] = run.parts[test.name] or {}
			run.parts[test.name][index] = if type(value) == "number" then value elseif value then 1 else 0
		end
	end
	return nil, cost
end

-- Each test's values are stretched to run from 0 to 1 over the candidates that are left, so that weights compare meters
-- with degrees. A score is their weighted mean.
local function score(agent: Agent, run: Search, list: { Test })
	local left: { number }, total = {}, 0
	for index, result in ipairs(run.results) do
		if type(result) == "number" then
			table.insert(left, index)
		end
	end
	local weights: { number } = {}
	for at, test in ipairs(list) do
		weights[at] = options.amount(agent, test.weight, 0)
		total += math.abs(weights[at])
	end

	local parts = {}
	for at, test in ipairs(list) do
		local weight, measured = weights[at], run.parts[test.name]
		if weight ~= 0 and measured then
			local ideal = options.amount(agent, test.ideal, 0)
			local values, low, high = {} :: { [number]: number }, math.huge, -math.huge
			for _, index in ipairs(left) do
				-- An edit may have added the test after this candidate's turn.
				local value: number = measured[index] or 0
				local merit: number = (if test.ideal then -math.abs(value - ideal) else value) * weight
				values[index], low, high = merit, math.min(low, merit), math.max(high, merit)
			end
			for _, index in ipairs(left) do
				-- What differs only by rounding, as the radius of a ring does, must not be stretched.
				local fraction = if high - low > math.abs(weight) * 1e-3 then (values[index] - low) / (high - low) else 1
				values[index] = fraction * math.abs(weight) / total
				run.results[index] = run.results[index] :: number + values[index]
			end
			parts[test.name] = values
		end
	end
	if total == 0 then
		for _, index in ipairs(left) do
			run.results[index] = 1
		end
	end
	run.parts, run.is_scored = parts, true
end

-- The highest score, and the earliest of equals.
local function leader(run: Search): number?
	local best, highest = nil, -1
	for index, result in ipairs(run.results) do
		if type(result) == "number" and result > highest then
			best, highest = index, result
		end
	end
	return best
end

local function describe_failure(run: Search): string
	local counts: { [number | string]: number }, lines: { string } = {}, {}
	for _, name in ipairs(run.results) do
		counts[name] = (counts[name] or 0) + 1
	end
	for name, count in counts do
		table.insert(lines, `{count} failed "{name}"`)
	end
	return if #lines == 0 then "there were no candidates" else `no candidate is left: {table.concat(lines, ", ")}`
end

-- Does one think's `share` of the work: `first` on every candidate, then the scores, then `last` from the best down.
-- It is over once it has a `best` or a `failure`.
function search.advance(agent: Agent, run: Search, first: { Test }, last: { Test }, share: number)
	if not run.is_scored then
		local ready, missing = make_ready(agent, first)
		run.failure = missing
		while #run.results < #run.points and share > 0 and not missing do
			local index = #run.results + 1
			local dropped, cost = try(run, index, ready)
			run.results[index], share = dropped or 0, share - cost
		end
		if missing or #run.results < #run.points then
			return
		end
		score(agent, run, first)
	end

	local ready, missing = make_ready(agent, last)
	run.failure = missing
	while not run.failure do
		local best = leader(run)
		if not best then
			run.failure = describe_failure(run)
			return
		end
		local dropped, cost = try(run, best, ready)
		if not dropped then
			run.best = best
			return
		end
		run.results[best], share = dropped, share - cost
		if share <= 0 then
			return
		end
	end
end

-- Each candidate with its score, from red to green, or in gray with the test that dropped it. The winner is larger.
function search.draw(run: Search): { Shape }
	local shapes: { Shape } = {}
	for index, point in ipairs(run.points) do
		local result, color, words = run.results[index], "#ffffff", nil
		if type(result) == "string" then
			color, words = "#9eb0ce", `× {result}`
		elseif result and run.is_scored then
			color = string.format("#%02x%02x60", 255 * math.min(2 - 2 * result, 1), 255 * math.min(2 * result, 1))
			words = string.format("%.2f", result)
		end
		local size = if index == run.best then 1.6 else 1
		table.insert(shapes, { ring = 0.3 * size ^ 2, fill = 0.4, position = point, color = color } :: Shape)
		if words then
			table.insert(shapes, { label = words, position = point, color = color, scale = 0.7 * size } :: Shape)
		end
	end
	return shapes
end

return search
