--!strict

local heroes = require("@dungeon/heroes")
local player = require("./support/player")

local function finish(t: Test, game: Game, next_mode: string?): heroes.Sheet
	player.play(t, game)
	local goal = game:shown("goal")
	local result = assert(game.result, `stuck at {goal and goal[2].key}`)
	assert(result.winner == "heroes" and result.next == next_mode, `{result.winner} won, and {result.next} is next`)
	return heroes.sheet(game, 1)
end

test("clicks take a new hero through the cellar and the crypt, and destroy the king", function(t)
	local sheet = finish(t, t:start("main", { players = 1 }), "dungeon:crypt")
	assert(sheet.level >= 3 and sheet.wielded == "dungeon:sword")
end, function(t, game)
	local sheet = finish(t, game, "dungeon:throne")
	assert(sheet.level >= 4 and sheet.bag["dungeon:hammer"])
end, function(t, game)
	finish(t, game, nil)
	local results = assert(game:results(1))
	assert(game.storage.wins == 1 and results.won and results.text and results.text.key == "dungeon-victory")
end)

test("three players clear the cellar, and each keeps a hero", function(t)
	local game = t:start("main", { players = 3 })
	finish(t, game, "dungeon:crypt")
	assert(heroes.sheet(game, 3).bag["dungeon:sword"])
end)
