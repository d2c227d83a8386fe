local state = require("@conquest/state")

local function click(t: Test, ...: string)
	for _, button in { ... } do
		t:click(1, button)
		t:run { ticks = 1 }
	end
end

local function start(t: Test, game: Game)
	click(t, "ready")
	t:run { seconds = game.params.countdown_seconds + 0.1 }
end

test("the room waits for a person, who chooses a seat and a character; the AI fills the rest", function(t)
	local game = t:start("conquest:main", { players = 1, choices = { sniper = "base:launcher" } })
	local seats = state.of(game).seats
	t:run { seconds = 10 }
	assert(#game:entities { kind = "character" } == 0, "it began without them")
	click(t, "character base:sniper", "sit 5", "edit 3", "character base:heavy", "weapon 1")
	start(t, game)
	local own = game:controlled(1)
	assert(own == seats[5].entity and own.team == "replicants", "they are in another seat")
	assert(own.definition == "base:sniper" and own.weapon == "base:launcher", "they lack what they chose")
	assert(
		seats[3].entity.definition == "base:heavy" and seats[3].entity.weapon ~= "base:chaingun",
		"the AI lacks what was chosen for it"
	)
	for _, seat in seats do
		assert(
			seat.entity.planet == seat.home.planet and seat.ship.planet == seat.home.planet,
			"a player or ship is not at home"
		)
	end
end)

test("a person can watch six AI players", function(t)
	local game = t:start("conquest:main", { players = 1 })
	click(t, "watch")
	start(t, game)
	t:press(1, "next")
	t:press(1, "planets")
	t:run { seconds = 30 }
	assert(not game:controlled(1), "they play")
	for _, seat in state.of(game).seats do
		assert(seat.site ~= seat.home, `seat {seat.index} never left home`)
	end
end)

test("a person buys a guard, fires the boost, and is given their next life", function(t)
	local game = t:start("conquest:main", { players = 1 })
	start(t, game)
	local seat, stock = state.of(game).seats[1], state.of(game).teams.humans.stock
	stock["conquest:xenomit"], seat.boost = content.get("mineral", "xenomit").price, 1
	t:press(1, "boost")
	t:press(1, "planets")
	t:run { seconds = 1 }
	assert(seat.boost_ends, "the boost was not fired")
	click(
		t,
		"buy 99 conquest:xenomit",
		`buy {seat.home.index} nothing`,
		`buy {seat.home.index} conquest:xenomit`,
		"close"
	)
	assert(#seat.home.guards == 1 and stock["conquest:xenomit"] == 0, "no guard was bought")
	seat.entity:damage(1e6)
	t:run { seconds = game.params.players.respawn_seconds + 0.5 }
	assert(seat.deaths == 1 and game:controlled(1) == seat.entity, "they do not play the new one")
end)

test("the HUD shows the clock and the respawn countdown, and the arrow to the ship can be switched off", function(t)
	local game = t:start("conquest:main", { players = 1, choices = { minutes = 10 } })
	start(t, game)
	local function shows(part: string, field: string, wanted: string): boolean
		for _, line in game:shown(part, 1) or {} do
			if line[field] == wanted then
				return true
			end
		end
		return false
	end
	t:run { seconds = 1.2 }
	assert(shows("score", "text", "9:59"), "the clock is wrong")
	assert(shows("ship", "key", "conquest-your-ship"), "there is no arrow")
	t:press(1, "arrow")
	t:run { ticks = 1 }
	assert(not game:shown("ship", 1), "the arrow stayed")
	game:controlled(1):damage(1e6)
	t:run { seconds = 0.5 }
	assert(shows("banner", "key", "conquest-respawn"), "there is no countdown")
end)
