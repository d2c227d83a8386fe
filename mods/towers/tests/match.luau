--!strict

local player = require("./support/player")
local state = require("@towers/state")

local CROSSBOW, FROST, CANNON, PRISM = 1, 2, 3, 4

-- Two walls that make the pests wind past the middle, where the costly towers stand.
local SENSIBLE: { player.Step } = {
	{ x = -4, z = -4, slot = CROSSBOW },
	{ x = -4, z = -2, slot = CROSSBOW },
	{ x = -4, z = 0, slot = CROSSBOW },
	{ x = -4, z = -6, slot = CROSSBOW },
	{ x = -4, z = 2, slot = CROSSBOW },
	{ x = 0, z = 2, slot = CROSSBOW },
	{ x = 0, z = 0, slot = CANNON },
	{ x = 4, z = -2, slot = FROST },
	{ x = 4, z = 0, slot = PRISM },
	{ x = 0, z = 0 },
	{ x = 4, z = -4, slot = CANNON },
	{ x = 4, z = -6, slot = CROSSBOW },
	{ x = 4, z = 0 },
	{ x = -4, z = 2 },
	{ x = 0, z = 0 },
	{ x = -6, z = 0, slot = FROST },
	{ x = 4, z = 0 },
	{ x = 4, z = -4 },
	{ x = 0, z = 2 },
	{ x = 0, z = 2 },
	{ x = -4, z = 2 },
}

test("sensible play wins in five to ten minutes, and sets the best score", function(t)
	local game = t:start("main", { players = 1, storage = { best = 100 } })
	assert(player.play(t, game, SENSIBLE) == state.KEEPERS, `lost in wave {state.of(game).wave}`)
	assert(game.time > 300 and game.time < 600, `it took {game.time} seconds`)
	assert(game.storage.best == state.of(game).score, "the best score was not kept")
	local results = assert(game:results(1))
	assert(results.won and results.shown[#results.shown].key == "towers-new-best", "the player was not told")
end)

test("doing nothing loses, and leaves the best score alone", function(t)
	local game = t:start("main", { players = 1, storage = { best = 5000 } })
	assert(player.play(t, game, {}) == state.PESTS, "the pests should win")
	assert(assert(game:results(1)).won == false, "it is no defeat")
	assert(game.storage.best == 5000, "a worse score replaced the best")
end)

-- Towers beside the way, each upgraded in full before the next is built.
local function without_a_maze(): { player.Step }
	local plan: { player.Step } = {}
	local function add(x: number, z: number, slot: number)
		table.insert(plan, { x = x, z = z, slot = slot })
		table.insert(plan, { x = x, z = z })
		table.insert(plan, { x = x, z = z })
	end
	for _, z in { -4, 4 } do
		add(-2, z, CROSSBOW)
		add(2, z, CROSSBOW)
	end
	add(4, -4, CANNON)
	add(-4, -4, FROST)
	add(-4, 4, PRISM)
	add(4, 4, PRISM)
	add(6, -4, CANNON)
	return plan
end

test("a match without a maze is lost", function(t)
	local game = t:start("main", { players = 1 })
	assert(player.play(t, game, without_a_maze()) == state.PESTS, "the pests should win")
end)

test("an easy match needs no maze", function(t)
	local game = t:start("main", { players = 1, choices = { difficulty = "easy" } })
	assert(player.play(t, game, without_a_maze()) == state.KEEPERS, `lost in wave {state.of(game).wave}`)
end)
