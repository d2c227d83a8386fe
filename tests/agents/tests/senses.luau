local senses = require("@base/senses")
local yard = require("./support/yard")

test("suspicion grows faster for a near enemy, and at 1 makes it the target", function(t)
	local _, spawn = yard.start(t)
	local far, near, enemy = spawn.agent("watch", 0, -24), spawn.agent("watch", 1, -6), spawn.enemy(0, 0)
	t:run { seconds = 1 }
	assert(near.memory.alertness == "alerted" and near.memory.target == enemy)
	assert(far.memory.alertness == "suspicious" and far.memory.target == nil)
	assert(math.abs(far.memory.suspicion - 0.5) < 0.05, `it is {far.memory.suspicion}`)
	t:run { seconds = 1.1 }
	assert(far.memory.target == enemy)
end)

test("it says why it sees nobody", function(t)
	local _, spawn = yard.start(t)
	local guard, enemy = spawn.agent("watch", 0, 0), spawn.enemy(0, 0)
	spawn.wall(-3, 5, 3, 1)
	for words, place in { sight = { 0, 30 }, field_of_view = { 0, -5 }, behind = { -6, 10 }, visibility = { 3, 20 } } do
		enemy.position, enemy.stats.visibility = vector.create(place[1], 0, place[2]), 0.5
		t:run { seconds = 0.2 }
		assert(guard.memory.suspicion == 0 and string.find(guard.memory.unseen, words), guard.memory.unseen)
	end
end)

test("an enemy at its back is seen from close by, however invisible", function(t)
	local _, spawn = yard.start(t)
	local guard, enemy = spawn.agent("watch", 0, 0), spawn.enemy(0, -1.5)
	enemy.stats.visibility = 0
	t:run { seconds = 1 }
	assert(guard.memory.target == enemy)
end)

test("a near enemy that is hidden does not mask a far one that is not", function(t)
	local _, spawn = yard.start(t)
	local guard, _, far = spawn.agent("watch", 0, 0), spawn.enemy(0, -4), spawn.enemy(0, 10)
	t:run { seconds = 1 }
	assert(guard.memory.target == far)
end)

test("it remembers where it lost an enemy, knows it again at once, and in the end forgets", function(t)
	local _, spawn = yard.start(t)
	local guard, enemy = spawn.agent("watch", 0, 0, { forget_seconds = 4 }), spawn.enemy(0, 5)
	t:run { seconds = 1 }
	enemy.position = vector.create(0, 0, 90)
	t:run { seconds = 3 }
	assert(guard.memory.alertness == "alerted" and guard.memory.target == nil)
	yard.assert_near(guard.memory.last_known, 0, 5)
	enemy.position = vector.create(0, 0, 24)
	t:run { ticks = 4 }
	assert(guard.memory.target == enemy)
	enemy:remove()
	t:run { seconds = 4.2 }
	assert(guard.memory.alertness == "calm" and guard.memory.suspicion == 0 and guard.memory.last_known == nil)
end)

test("noises draw those in earshot, and never alert them", function(t)
	local game, spawn = yard.start(t)
	local near, far, deaf = spawn.agent("search", 0, 0), spawn.agent("search", 0, -9), spawn.agent("search", 2, 0, { hearing = 1 })
	t:run { seconds = 0.1 }
	for _ = 1, 5 do
		senses.noise(game, { position = vector.create(0, 0, 8), radius = 10 })
	end
	t:run { seconds = 2 }
	assert(near.memory.alertness == "suspicious" and near.memory.stimulus.sense == "hearing")
	yard.assert_near(near.position, 0, 8, 2)
	assert(far.memory.suspicion == 0 and deaf.memory.suspicion == 0)
end)

test("a friend's noise is ignored", function(t)
	local game, spawn = yard.start(t)
	local guard, friend = spawn.agent("watch", 0, 0), spawn.agent("watch", 3, 0)
	t:run { seconds = 0.1 }
	senses.noise(game, { source = friend, radius = 10 })
	t:run { seconds = 0.1 }
	assert(guard.memory.suspicion == 0)
end)

test("being hurt alerts it to where the attacker is", function(t)
	local _, spawn = yard.start(t)
	local guard, sniper = spawn.agent("watch", 0, 0), spawn.enemy(0, -50)
	t:run { seconds = 0.1 }
	guard:damage(1, sniper)
	t:run { seconds = 0.1 }
	assert(guard.memory.alertness == "alerted" and guard.memory.target == nil)
	yard.assert_near(guard.memory.last_known, 0, -50)
end)

test("telling never lowers a friend's suspicion, nor gives it older news", function(t)
	local _, spawn = yard.start(t)
	local teller, calm, sure = spawn.agent("tell", 0, 0), spawn.agent("watch", 3, 0), spawn.agent("watch", 6, 0)
	local away = spawn.agent("watch", 30, 0)
	t:run { seconds = 0.1 }
	senses.stimulate(teller, { sense = "smell", position = vector.create(0, 0, 9), strength = 0.5 })
	t:run { seconds = 0.2 }
	senses.stimulate(sure, { sense = "smell", position = vector.create(0, 0, -9), strength = 1 })
	t:run { seconds = 1.5 }
	assert(calm.memory.alertness == "suspicious" and calm.memory.stimulus.told_by == teller)
	yard.assert_near(calm.memory.last_known, 0, 9)
	assert(sure.memory.suspicion > 0.85 and away.memory.suspicion == 0)
	yard.assert_near(sure.memory.last_known, 0, -9)
end)

test("friends who tell each other still calm down", function(t)
	local _, spawn = yard.start(t)
	local squad = {}
	for index = 1, 4 do
		squad[index] = spawn.agent("tell", index * 2, 0, { forget_seconds = 5 })
	end
	t:run { seconds = 0.1 }
	senses.stimulate(squad[1], { sense = "smell", position = vector.zero, strength = 1 })
	t:run { seconds = 0.3 }
	assert(squad[4].memory.alertness ~= "calm")
	assert(squad[1].memory.stimulus.sense == "smell" and squad[4].memory.stimulus.told_by == squad[1])
	t:run { seconds = 5.5 }
	for _, member in squad do
		assert(member.memory.alertness == "calm", `one has {member.memory.suspicion}`)
	end
end)

test("misuse of senses is named", function(t)
	local game = yard.start(t)
	yard.assert_error("takes one child, not 0", senses.watch, {})
	yard.assert_error("has no option `range`", senses.noise, game, { range = 3 })
	yard.assert_error("needs a `position` or a `source`", senses.noise, game, { radius = 3 })
end)
