local abilities = require("@base/abilities")
local statuses = require("@base/statuses")

local function start(t, id)
	local game = t:start("m", { players = 1 })
	local entity = game:spawn("character", id)
	game:control(1, entity)
	return game, entity
end

test("stacks multiply the damage, up to their limit, and end together", function(t)
	local game, victim = start(t, "bare")
	local source = game:spawn("character", "bare", { position = vector.create(9, 0, 0) })
	for _ = 1, 3 do
		statuses.apply(victim, "t:poison", source)
	end
	t:run { seconds = 1.9 }
	assert(statuses.stacks(victim, "t:poison") == 2)
	t:run { seconds = 1 }
	assert(statuses.stacks(victim, "t:poison") == 0 and victim.health == 80)
	assert(game.memory.last.tags[1] == "toxic" and game.memory.last.attacker == source)
end)

test("applying it again and again delays no dose", function(t)
	local _, victim = start(t, "bare")
	for _ = 1, 10 do
		statuses.apply(victim, "t:poison")
		t:run { ticks = 6 }
	end
	assert(victim.health == 90)
end)

test("modifiers last until it is removed, and a prop skips what it lacks", function(t)
	local game, victim = start(t, "dummy")
	statuses.apply(game:spawn("prop", "base:crate", { position = vector.create(9, 0, 0) }), "t:chill")
	statuses.apply(victim, "t:chill")
	statuses.apply(victim, "t:chill")
	t:run { seconds = 6 }
	assert(victim.max_shield == 10)
	statuses.remove(victim, "t:chill")
	assert(victim.max_shield == 40)
end)

test("it heals no further than full health, and ends with its victim", function(t)
	local _, victim = start(t, "bare")
	victim.health = 80
	statuses.apply(victim, "t:regrowth")
	t:run { seconds = 1 }
	assert(victim.health == 100)
	victim.health = 1
	statuses.apply(victim, "t:poison")
	t:run { seconds = 3 }
	assert(not victim.valid and statuses.stacks(victim, "t:poison") == 0)
end)

test("an entity's own script makes it immune", function(t)
	local _, golem = start(t, "golem")
	statuses.apply(golem, "t:poison")
	statuses.apply(golem, "t:chill")
	t:run { ticks = 1 }
	assert(statuses.stacks(golem, "t:poison") == 0 and statuses.stacks(golem, "t:chill") == 1)
end)

test("an ability waits for its cooldown and its cost", function(t)
	local _, hero = start(t, "dummy")
	t:press(1, "ability-g")
	t:run { ticks = 59 }
	assert(statuses.stacks(hero, "t:chill") == 1 and not abilities.use(hero, "t:shout"))
	t:run { ticks = 1 }
	assert(abilities.use(hero, "t:shout") and hero.stats.energy == 1)
	t:run { seconds = 2 }
	assert(not abilities.is_ready(hero, "t:shout"))
end)

test("an ability is granted and revoked", function(t)
	local game, hero = start(t, "bare")
	local other = game:spawn("character", "dummy")
	hero.stats.energy = 4
	assert(not abilities.is_ready(hero, "t:shout"))
	abilities.grant(hero, "t:shout")
	abilities.revoke(other, "t:shout")
	assert(abilities.is_ready(hero, "t:shout") and not abilities.is_ready(other, "t:shout"))
end)

test("a bare id is told how to be made whole", function(t)
	local _, hero = start(t, "bare")
	assert(string.find(select(2, pcall(statuses.apply, hero, "poison")), 'pack.id("poison")', 1, true))
end)

test("an ability that a generator made has its key", function(t)
	local game = t:start("m", { players = 1 })
	local hero = game:spawn("character", "bare")
	game:control(1, hero)
	abilities.grant(hero, pack.id("hum"))
	t:press(1, "ability-v")
	assert(statuses.stacks(hero, pack.id("regrowth")) == 1, "the key did nothing")
end)

test("a character skips a stat that it lacks, and the rest come and go", function(t)
	local _, hero = start(t, "bare")
	statuses.apply(hero, "t:sunder")
	t:run { seconds = 0.5 }
	assert(hero.max_health == 50)
	t:run { seconds = 1 }
	assert(hero.max_health == 100)
end)

test("a weapon with no damage still inflicts", function(t)
	local game, hero = start(t, "bare")
	game:shoot("net", { position = hero.center + vector.create(3, 0, 0), direction = vector.create(-1, 0, 0) })
	t:run { seconds = 0.5 }
	assert(statuses.stacks(hero, "t:chill") == 1)
end)

test("applying and removing in one script happen in order", function(t)
	local _, hero = start(t, "bare")
	statuses.apply(hero, "t:poison")
	statuses.remove(hero, "t:poison")
	statuses.remove(hero, "t:chill")
	statuses.apply(hero, "t:chill")
	t:run { ticks = 1 }
	assert(statuses.stacks(hero, "t:poison") == 0 and statuses.stacks(hero, "t:chill") == 1)
end)

test("a key does not use an ability of another mode", function(t)
	local _, hero = start(t, "bare")
	abilities.grant(hero, "t:elsewhere")
	t:press(1, "ability-g")
	assert(statuses.stacks(hero, "t:poison") == 0)
end)

test("a pilot's keys use the vehicle's abilities, and what is fixed is not pushed", function(t)
	local game, hero = start(t, "bare")
	local turret = game:spawn("vehicle", "turret", { position = vector.create(3, 0, 0) })
	hero:board(turret)
	t:press(1, "ability-f2")
	assert(statuses.stacks(turret, "t:regrowth") == 1)
end)
