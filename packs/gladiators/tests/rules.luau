local levels = require("@gladiators/levels")
local state = require("@gladiators/state")
local team = require("@gladiators/team")
local waves = require("@gladiators/waves")

-- A match in which the AI's gladiator stands still.
local function start(t: Test)
	local game = t:start("gladiators:main", { seed = 1 })
	local gladiator = state.gladiators(game)[1]
	gladiator:set_behavior("puppet")
	return game, state.of(game), gladiator
end

-- Goes straight to the start of a wave.
local function jump_to(t: Test, game: Game, level: string, wave: number)
	levels.begin(game, level)
	state.of(game).wave, state.of(game).due = wave, 0
	t:run { seconds = 0.3 }
end

local function destroy(entities: { Entity })
	for _, entity in entities do
		entity:damage(1e6)
	end
end

test("with nobody to teach, the match opens on the first level with waves", function(t)
	local game, match = start(t)
	assert(match.level == levels.after(game, "gladiators:tutorial"), match.level)
	assert(game.track == content.get("level", match.level).track, `it rides {game.track}`)
end)

test("a wave with no interval comes all at once, at points of the pool", function(t)
	local game, match = start(t)
	jump_to(t, game, "gladiators:freight", 1)
	assert(#state.enemies(game) == #waves.current(game).enemies, "not all came")
	for _, enemy in state.enemies(game) do
		local nearest = math.huge
		for _, point in content.get("prop", match.carriage.definition).spawns.pool do
			nearest = math.min(nearest, vector.magnitude(enemy.position - vector.create(point[1], point[2], point[3])))
		end
		assert(nearest < 0.3, `one is at {enemy.position}`)
	end
end)

test("a wave with an interval is spaced in time, and is not over until its last has come", function(t)
	local game, match = start(t)
	jump_to(t, game, "gladiators:freight", 2)
	assert(#state.enemies(game) == 1, "more than the first came")
	destroy(state.enemies(game))
	t:run { seconds = waves.current(game).interval }
	assert(match.wave == 2 and match.arrived == 2 and #state.enemies(game) == 1, "the second did not follow")
end)

test("the floor mesh never gives a place inside a stage or a block", function(t)
	local game = start(t)
	levels.begin(game, "gladiators:gallery")
	local on_stage = 0
	for _ = 1, 300 do
		local point = assert(waves.find_room(game, "spider", "floor", {}))
		local hit = assert(game:raycast(point + vector.create(0, 5, 0), vector.create(0, -1, 0), 9))
		assert(hit.position.y - point.y < 0.1, `{point} is inside a {hit.entity.definition}`)
		on_stage += if point.y > 1 then 1 else 0
	end
	assert(on_stage > 3 and on_stage < 50, `{on_stage} were on a stage`)
end)

test("levels come in order, each with its own carriage and track, and clearing the last wins", function(t)
	local game, match = start(t)
	local played, lives = { match.level }, match.lives
	while not match.winner do
		destroy(state.enemies(game))
		t:run { seconds = 0.5 }
		local level, carriages = content.get("level", match.level), game:entities { tag = "carriage" }
		assert(
			#carriages == 1 and carriages[1].definition == level.carriage and game.track == level.track,
			`wrong carriage or track in {match.level}`
		)
		if played[#played] ~= match.level then
			table.insert(played, match.level)
		end
	end
	assert(table.concat(played, " ") == table.concat(levels.all(), " ", 2), table.concat(played, " "))
	assert(
		match.winner == "gladiators" and match.lives == lives + #played,
		`{match.winner} won, with {match.lives} lives`
	)
end)

test("a fall costs a life, and the machines win when none is left", function(t)
	local game, match = start(t)
	for left = game.params.lives - 1, 1, -1 do
		destroy(state.gladiators(game))
		t:run { seconds = 1 }
		assert(
			match.lives == left and #state.gladiators(game) == 0 and not match.winner,
			`{match.lives} lives, not {left}`
		)
		t:run { seconds = game.params.respawn_seconds }
	end
	assert(#state.gladiators(game) == 1, "nobody came back")
	destroy(state.gladiators(game))
	t:run { seconds = 0.2 }
	assert(game.result and game.result.winner == "machines", `the winner is {match.winner}`)
end)

test("a gladiator comes in facing the middle of the carriage", function(t)
	local game, match = start(t)
	for _, z in { -10, 10 } do
		local seat = {}
		table.insert(match.seats, seat)
		team.reinforce(game, function()
			return vector.create(0, 1, z)
		end)
		assert(seat.body.forward.z * z < 0, `it faces {seat.body.forward} at {z}`)
	end
end)

test("with two seats, the match goes on while one stands, and a new level brings the other back", function(t)
	local game, match, first = start(t)
	table.insert(match.seats, {})
	match.lives = 1
	t:run { seconds = 0.2 }
	destroy { first }
	t:run { seconds = 4 }
	assert(not match.winner and #state.gladiators(game) == 1, "one should stand, and one be out")
	levels.begin(game, "gladiators:gallery")
	assert(#state.gladiators(game) == 2, "the fallen one stayed out")
end)

test("an enemy that is knocked over is worth more", function(t)
	local game, match = start(t)
	jump_to(t, game, "gladiators:freight", 1)
	local standing, felled = table.unpack(state.enemies(game))
	local points = standing.stats.points
	felled:topple()
	destroy { standing, felled }
	t:run { ticks = 1 }
	assert(match.score == points * (1 + game.params.trick_bonus), `the score is {match.score}`)
end)

test("crates break, some leave a kit that mends, and they are back for the next wave", function(t)
	local game, match, gladiator = start(t)
	local crates = content.get("level", match.level).crates
	for _ = 1, 3 do
		assert(#game:entities { tag = "crate" } == crates, "crates are missing")
		destroy(game:entities { tag = "crate" })
		t:run { ticks = 1 }
		assert(#game:entities { tag = "crate" } == 0, "a crate did not break")
		match.phase, match.arrived = "fight", 99
		t:run { seconds = 0.2 }
	end
	local kit = assert(game:entities({ tag = "repair" })[1], "no crate held a kit")
	gladiator:teleport(kit.position + vector.create(0, 0.7, 0))
	t:run { seconds = 0.2 }
	assert(kit.valid, "a whole gladiator used it up")
	gladiator.health = 10
	t:run { seconds = 0.2 }
	assert(
		not kit.valid and gladiator.health >= 10 + content.get("prop", "repair_kit").stats.health,
		"the kit did not mend"
	)
end)

test("each person gets a gladiator, and another after a fall, at the level chosen in the lobby", function(t)
	local game = t:start("gladiators:main", { players = 2, choices = { level = "gladiators:reactor" } })
	local first, second = table.unpack(game:players())
	t:run { seconds = 0.2 }
	assert(
		state.of(game).level == "gladiators:reactor" and #state.gladiators(game) == 2,
		"wrong level, or a seat is empty"
	)
	destroy { assert(game:controlled(first)) }
	t:run { seconds = game.params.respawn_seconds + 0.3 }
	assert(
		game:controlled(first) and game:controlled(second) and game:controlled(first) ~= game:controlled(second),
		"each should have their own"
	)
end)

test("the difficulty scales the enemies' damage", function(t)
	local game = t:start("gladiators:main", { seed = 1, choices = { difficulty = "hard" } })
	local gladiator = state.gladiators(game)[1]
	gladiator:set_behavior("puppet")
	jump_to(t, game, "gladiators:freight", 2)
	while gladiator.shield == gladiator.max_shield do
		assert(game.time < 30, "nothing hit")
		t:run { ticks = 1 }
	end
	local expected = content.get("weapon", "bolter").damage * game.params.enemy_damage.hard
	assert(gladiator.max_shield - gladiator.shield == expected, `the shield is at {gladiator.shield}`)
end)

test("when the level in play has gone, the next in order takes its place", function(t)
	local game, match = start(t)
	match.level = "gone:detour"
	t:run { seconds = 0.2 }
	assert(match.level == levels.after(game, "gladiators:freight"), match.level)
end)
