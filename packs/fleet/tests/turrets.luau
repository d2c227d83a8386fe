--!strict
-- Turrets and their operators, on the allied base of a real match.

local function first_turret(t: Test): (Game, Entity, Entity)
	local game = t:start("main", { seed = 1 })
	for _, vehicle in game:entities { kind = "vehicle" } do
		if not vehicle:has_tag("fleet_turret") then
			vehicle:remove()
		end
	end
	t:run { seconds = 0.5 }
	local turret = assert(game:placed("allied_base"), "there is no base"):mounted().turret_1
	return game, turret, assert(turret.pilot, "it has no operator")
end

-- An enemy that stays where it is put, so many meters before a turret at rest and so many above it.
local function intruder(game: Game, turret: Entity, ahead: number, above: number): Entity
	local position = turret.position + turret.forward * ahead + vector.create(0, above, 0)
	return game:spawn("vehicle", "turret", { team = "enemies", position = position })
end

test("a turret follows an enemy in its field, and rests when that leaves", function(t)
	local game, turret = first_turret(t)
	local rest, enemy = turret.forward, intruder(game, turret, 30, 30)
	t:run { seconds = 1.5 }
	assert(turret.forward.y > 0.5, "it has not turned")
	enemy:teleport(turret.position + rest * 30 + vector.create(0, 100, 0))
	t:run { seconds = 2 }
	assert(vector.dot(turret.forward, rest) > 0.999, "it has not gone back to rest")
end)

test("a turret's field is a box", function(t)
	local game, turret, operator = first_turret(t)
	local enemy = intruder(game, turret, -25, 20)
	t:run { seconds = 1 }
	assert(operator.memory.target == nil, "it sees behind itself")
	enemy:teleport(turret.position + turret.forward * 110 + vector.create(0, 70, 0))
	t:run { seconds = 1 }
	assert(operator.memory.target == enemy, "it misses its field's far edge")
end)

test("an operator raises both arms at each shot", function(t)
	local game, turret, operator = first_turret(t)
	assert(operator.posed == nil, "it cheers at nothing")
	intruder(game, turret, 100, 0)
	local cheers, was_cheering = 0, false
	local cooldown = content.get("weapon", "turret_laser").cooldown
	for _ = 1, 25 do
		t:run { seconds = cooldown / 10 }
		local is_cheering = operator.posed == "cheer"
		cheers += if is_cheering and not was_cheering then 1 else 0
		was_cheering = is_cheering
	end
	assert(cheers == 3, `it cheered {cheers} times for 3 shots`)
end)

test("an operator outlives its turret, and runs about the deck in panic", function(t)
	local game, turret, operator = first_turret(t)
	local base, distance = assert(game:placed("allied_base"), "there is no base"), 0
	turret:damage(turret.health)
	t:run { seconds = 1 }
	for _ = 1, 60 do
		local from = operator.position
		t:run { seconds = 0.5 }
		distance += vector.magnitude(operator.position - from)
		assert(operator.posed == "panic", `its pose is {operator.posed}`)
		assert(math.abs(operator.position.y - base.position.y) < 1, `it is off the deck, at {operator.position}`)
	end
	assert(distance > 100, `it ran only {distance} m`)
end)
