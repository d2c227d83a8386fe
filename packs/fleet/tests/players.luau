--!strict
-- A match with two people in it.

local battle = require("@fleet/battle")
local seats = require("@fleet/seats")

local function two_players(t: Test): (Game, number, number)
	local game = t:start("main", { seed = 1, players = 2 })
	t:run { seconds = 1 }
	return game, game:players()[1], game:players()[2]
end

test("the battle and its clock wait for the first to launch", function(t)
	local game, first, second = two_players(t)
	t:run { seconds = 10 }
	assert(battle.current(game) == nil and #game:entities { definition = pack.id("fang") } == 0, "it began by itself")
	t:click(first, "launch")
	t:run { seconds = 2.5 }
	local state = assert(battle.current(game), "it never began")
	assert(battle.clock(game, state) == "0:02", battle.clock(game, state))
	assert(game:controlled(first) and not game:controlled(second), "only the first should be flying")
end)

test("each player gets one ship, and their own kills", function(t)
	local game, first, second = two_players(t)
	for _, player in { first, second, first } do
		t:press(player, "launch")
		t:run { ticks = 2 }
	end
	local all, ship = seats.all(game), assert(game:controlled(second), "the second has no ship")
	assert(#all == 2, `there are {#all} seats`)
	assert(ship:distance_to(all[1].ship :: Entity) > 10, "they launched in one place")
	game:entities({ definition = pack.id("fang") })[1]:damage(1000, ship)
	t:run { seconds = 3 }
	assert(all[1].kills == 0 and all[2].kills == 1, `they have {all[1].kills} and {all[2].kills}`)
end)

test("a player who is shot down flies again", function(t)
	local game, player = two_players(t)
	t:press(player, "launch")
	t:run { ticks = 2 }
	local ship = assert(game:controlled(player), "there is no ship")
	ship:damage(1000, game:entities({ definition = pack.id("fang") })[1])
	t:run { seconds = 1 }
	assert(game:controlled(player) == nil, "the ship lives")
	t:run { seconds = game.params.respawn_seconds }
	assert(game:controlled(player), "they never came back")
end)

test("the last kill shows the players their victory, and stops the clock", function(t)
	local game, player = two_players(t)
	t:press(player, "launch")
	t:run { ticks = 2 }
	for _, enemy in game:entities { kind = "vehicle", team = "enemies" } do
		enemy:damage(1000, game:controlled(player))
	end
	t:run { seconds = 2 }
	local state = assert(battle.current(game), "it never began")
	assert(state.winner == "allies" and battle.clock(game, state) == "0:00", battle.clock(game, state))
end)
