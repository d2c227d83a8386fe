--!strict

local player = require("./support/player")
local route = require("@towers/route")
local state = require("@towers/state")
local statuses = require("@base/statuses")
local towers = require("@towers/towers")

local function route_length(game: Game): number
	return route.length(route.portal(game), assert(route.from(game, route.portal(game))))
end

local function advice(game: Game): string?
	return assert(game:shown("advice", 1))[1].key
end

test("towers make the way longer, and one that would block it is refused", function(t)
	local game = t:start("main", { players = 1 })
	local before = route_length(game)
	player.build(t, game, 0, 2, 1)
	player.build(t, game, 0, 0, 1)
	player.build(t, game, 4, -2, 1)
	assert(route_length(game) > before + 0.5, "the way is no longer")
	local gold = state.of(game).gold
	player.build(t, game, 0, -2, 1)
	assert(not towers.at(player.tile(game, 0, -2)) and state.of(game).gold == gold, "the last gap was closed, or paid for")
	assert(advice(game) == "towers-blocks", "nobody said why")
end)

test("a tower needs lawn and gold", function(t)
	local game = t:start("main", { players = 1 })
	player.build(t, game, -8, 0, 1)
	assert(advice(game) == "towers-only-lawn", "a pond is no plot")
	player.build(t, game, 2, 0, 4)
	player.build(t, game, 4, 0, 4)
	assert(advice(game) == "towers-too-poor" and #game:entities { tag = "towers_tower" } == 1, "there was gold for only one prism")
end)

test("a tower is upgraded to its last tier, and sold for most of what it cost", function(t)
	local game = t:start("main", { players = 1 })
	local match, plot = state.of(game), player.tile(game, 2, 0)
	match.gold = 1000
	player.build(t, game, 2, 0, 1)
	t:world_click(1, plot)
	for _ = 1, 3 do
		t:press(1, "upgrade")
		t:release(1, "upgrade")
	end
	local tier = towers.fields(assert(towers.at(plot)).turret.definition).tier
	assert(tier == 3 and match.gold == 1000 - 55, "it should be of tier 3, for 10 + 15 + 30")
	t:click(1, "sell")
	assert(not towers.at(plot) and match.gold == 1000 - 55 + 41, "it should be gone, for three quarters of 55")
end)

test("frost slows a pest", function(t)
	local game = t:start("main", { players = 1 })
	player.build(t, game, 2, 2, 2)
	local beetle = game:spawn("character", "beetle", { team = state.PESTS })
	t:run { seconds = 1.5 }
	assert(statuses.stacks(beetle, pack.id("chilled")) == 1, "it is not chilled")
	assert(vector.magnitude(beetle.velocity) < 0.6 * content.get("character", "beetle").speed, "it is no slower")
end)

test("players share their gold, and each has their own pick and panel", function(t)
	local game = t:start("main", { players = 2 })
	local plot = player.tile(game, 4, 0)
	t:click(2, "pick_3")
	player.build(t, game, 2, 0, 1)
	t:world_click(2, plot)
	assert(state.of(game).gold == game.params.gold - 10 - 35, "they should have paid for a crossbow and a cannon")
	t:world_click(1, plot)
	assert(game:shown("tower", 1) and not game:shown("tower", 2), "only the first player opened the panel")
end)

test("the preview follows the pointer while time is stopped", function(t)
	local game = t:start("main", { players = 1 })
	local plot = player.tile(game, 2, 0)
	t:point(1, plot)
	assert(state.of(game).hands[1].hovered == plot, "it waits for a tick")
end)
