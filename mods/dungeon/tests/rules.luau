--!strict

local heroes = require("@dungeon/heroes")
local statuses = require("@base/statuses")

local POTION = "dungeon:potion"

-- The cellar with no monsters, and its first hero.
local function quiet_cellar(t: Test, players: number?): (Game, Entity)
	local game = t:start("main", { players = players or 1 })
	for _, monster in game:entities { tag = "monster" } do
		monster:remove()
	end
	return game, (assert(game:controlled(1), "player 1 has no hero"))
end

local function first(game: Game, definition: string): Entity
	return game:entities({ definition = definition })[1]
end

test("the keeper has one gift for each player", function(t)
	local game = quiet_cellar(t, 2)
	for _, player in { 1, 1, 2 } do
		t:world_click(player, first(game, "keeper"))
		t:run { seconds = 3 }
		t:click(player, "say dungeon:help")
		t:click(player, "leave")
		assert(heroes.sheet(game, player).bag[POTION] == 1, "not exactly one potion")
		assert(not game:shown("dialogue", player), "the dialogue is still open")
	end
end)

test("a gate needs the key", function(t)
	local game, hero = quiet_cellar(t)
	local gate, exit = first(game, "gate"), first(game, "exit")
	hero:teleport(gate.position + gate.forward * 3)
	t:world_click(1, exit)
	t:run { seconds = 3 }
	assert(gate.valid and not game.result, "the hero got through")
	assert(not game:path(hero.position, exit.position), "a path leads through the gate")
end)

test("a potion is spent only on a wound", function(t)
	local game, hero = quiet_cellar(t)
	heroes.give(game, 1, "potion")
	t:run { ticks = 1 }
	t:click(1, POTION)
	assert(heroes.sheet(game, 1).bag[POTION] == 1, "it was wasted")
	hero.health = 10
	t:click(1, POTION)
	assert(math.round(hero.health) == 70 and not heroes.sheet(game, 1).bag[POTION], "it was not drunk")
end)

test("a click in the bag changes weapons", function(t)
	local game, hero = quiet_cellar(t)
	heroes.give(game, 1, "hammer")
	t:run { ticks = 1 }
	assert(hero.weapon == "dungeon:hammer", "a new weapon is not wielded")
	t:click(1, "dungeon:dagger")
	assert(hero.weapon == "dungeon:dagger", "the click did nothing")
end)

test("the hero stops swinging once the target is broken", function(t)
	local _, hero = quiet_cellar(t)
	local urn = hero:nearby(10, { definition = "urn" })[1]
	t:world_click(1, urn)
	t:run { seconds = 3 }
	assert(not urn.valid and not hero.firing, "the urn stands, or the hero swings on")
end)

test("a rat's bite poisons", function(t)
	local game, hero = quiet_cellar(t)
	hero:modify("harmless", { fire_rate = 0 })
	game:spawn("character", "rat", { team = "monsters", position = hero.position + vector.create(2, 0, 0) })
	t:run { seconds = 2 }
	assert(statuses.stacks(hero, pack.id("poisoned")) > 0, "the hero is not poisoned")
end)

test("a fallen hero comes back with the same bag, until the lives run out", function(t)
	local game = quiet_cellar(t)
	heroes.give(game, 1, "sword")
	for _ = 1, game.params.lives do
		local hero = assert(game:controlled(1), "the hero did not come back")
		assert(hero.weapon == "dungeon:sword", "the sword is lost")
		hero:kill()
		t:run { seconds = 4 }
	end
	assert(game.result and game.result.winner == "monsters", "the match goes on")
	assert(assert(game:results(1)).won == false, "it is no defeat")
end)

test("monsters are stronger after a win", function(t)
	local game = t:start("main", { players = 1, storage = { wins = 1 } })
	t:run { ticks = 1 }
	assert(first(game, "rat").max_health == 2 * content.get("character", "rat").health, "the rat is as it was")
end)

test("a hero who is thrown over a wall comes back", function(t)
	local _, hero = quiet_cellar(t)
	hero:teleport(vector.create(-10, 1, 0))
	t:run { seconds = 3 }
	assert(hero.grounded and hero.position.y > -1, "the hero is still falling")
end)
