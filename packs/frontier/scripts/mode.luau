--!strict
-- Frontier. The economy moves once a second; orders take effect at once, and while the game is paused too.

local empires = require("@frontier/empires")
local rules = require("@frontier/rules")
local screen = require("./ui/screen")
local state = require("@frontier/state")

local TICKS_A_SECOND = 60

local function start(game: Game)
	game:use_galaxy(game.choices.galaxy)
	local memory, players = state.of(game), game:players()
	memory.empires, memory.claims, memory.last_ship = {}, {}, 0
	game.memory.views = {}
	for index, team in game.params.empires do
		empires.found(game, team, players[index])
		if not players[index] then
			local params = { empire = index, patience = game.params.patience[game.choices.rival] }
			game:spawn("character", "governor", { team = team, params = params })
		end
	end
end

local function tick(game: Game)
	if game.tick % TICKS_A_SECOND ~= 0 then
		return
	end
	local all = rules.read()
	for _, empire in state.of(game).empires do
		empires.advance(game, all, empire)
	end
	screen.refresh(game, all)
end

local function built(game: Game, event: any)
	if event.wins then
		print(`{event.team} has finished the {content.get("building", event.building).name}`)
		-- Players have no bodies, by whose teams the window would know who has won.
		local players: { [number]: Results } = {}
		for _, empire in state.of(game).empires do
			if empire.player then
				players[empire.player] = { won = empire.team == event.team }
			end
		end
		game:finish { winner = event.team, results = { players = players } }
	end
end

local function settled(game: Game, event: any)
	print(`{event.team} has settled {event.name}`)
	screen.announce(game, event.team, { key = "frontier-news-settled", args = { name = event.name } })
	screen.mark_territory(game)
end

local function surveyed(game: Game, event: any)
	screen.announce(game, event.team, { key = "frontier-news-surveyed", args = { name = game:star(event.star).name } })
	screen.mark_territory(game)
end

local function researched(game: Game, event: any)
	print(`{event.team} has researched {content.get("technology", event.technology).name}`)
	local name = { kind = "technology", id = event.technology }
	screen.announce(game, event.team, { key = "frontier-news-researched", args = { name = name } })
	screen.mark_territory(game)
end

-- For other packs: gives a team a colony that already has these buildings or recipes, deposits and stock. It is false if
-- the planet is taken.
local function grant_colony(game: Game, team: string, spot: Spot, with: empires.Endowment): boolean
	local body = if state.of(game).claims[state.key(spot)] then nil else state.body(game, spot)
	for _, empire in state.of(game).empires do
		if body and empire.team == team then
			empires.endow(empires.found_colony(game, empire, spot, body), with)
			return true
		end
	end
	return false
end

local handlers: Handlers = {
	exports = { grant_colony = grant_colony },
	start = start,
	tick = tick,
	on = {
		joined = screen.join,
		click = screen.click,
		map_click = screen.map_click,
		["frontier:built"] = built,
		["frontier:settled"] = settled,
		["frontier:surveyed"] = surveyed,
		["frontier:researched"] = researched,
	},
}

return handlers
