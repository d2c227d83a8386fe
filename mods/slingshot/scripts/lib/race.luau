--!strict
-- The course, and how far round it each racer is. A racer's `memory.passed` counts its gates, over all laps.

local places = require("@base/places")

local race = {}

-- Each gate faces along the line from the gate before it to the gate after.
function race.lay_course(game: Game)
	local course = content.get("course", game.choices.course)
	local points, gates = course.gates, {}
	for index, point in points do
		local before, after = points[(index - 2) % #points + 1], points[index % #points + 1]
		gates[index] = game:spawn("prop", if index == #points then "finish" else "gate", {
			position = places.vector(point),
			forward = places.vector(after) - places.vector(before),
			up = vector.create(0, 1, 0),
			scale = course.gate_size,
		})
	end
	game.memory.gates, game.memory.laps = gates, course.laps
end

function race.next_gate(game: Game, racer: Entity): Entity
	local gates = game.memory.gates
	return gates[racer.memory.passed % #gates + 1]
end

function race.lap(game: Game, racer: Entity): number
	return math.min(racer.memory.passed // #game.memory.gates + 1, game.memory.laps)
end

-- Counts a gate if it is the racer's next, and says whether it was.
function race.pass(game: Game, racer: Entity, gate: Entity): boolean
	local memory = racer.memory
	if not memory.passed or memory.finished_at or gate ~= race.next_gate(game, racer) then
		return false
	end
	memory.passed += 1
	if memory.passed == #game.memory.gates * game.memory.laps then
		memory.finished_at = game.time
	end
	return true
end

-- The racers, leader first.
function race.standings(game: Game): { Entity }
	local racers = game:entities { definition = pack.id("racer") }
	local function to_go(racer: Entity): number
		return racer.memory.finished_at or racer:distance_to(race.next_gate(game, racer))
	end
	table.sort(racers, function(a: Entity, b: Entity): boolean
		if a.memory.passed ~= b.memory.passed then
			return a.memory.passed > b.memory.passed
		end
		return to_go(a) < to_go(b)
	end)
	return racers
end

return race
