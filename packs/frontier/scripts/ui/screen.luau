--!strict
-- Keeps each player's panels and maps up to date, and turns their clicks into orders.

local details = require("./details")
local fleet = require("@frontier/fleet")
local guide = require("./guide")
local look = require("./look")
local orders = require("@frontier/orders")
local overview = require("./overview")
local rules = require("@frontier/rules")
local state = require("@frontier/state")
local ui = require("@base/ui")

type Empire = state.Empire
type Rules = rules.Rules
type View = look.View

local screen = {}

-- The galaxy map opens on this many times the empire's range.
local OPENING_REACH = 1.25
local NEXT_POLICY: { [string]: any } = { auto = "import", import = "keep" }

local function each_player(game: Game, act: (player: number, empire: Empire, view: View) -> ())
	for _, empire in state.of(game).empires do
		local view: View? = if empire.player then game.memory.views[empire.player] else nil
		if empire.player and view then
			act(empire.player, empire, view)
		end
	end
end

function screen.refresh(game: Game, all: Rules)
	each_player(game, function(player: number, empire: Empire, view: View)
		game:hud("overview", overview.panel(game, all, empire, view), player)
		game:hud("details", details.panel(game, all, empire, view), player)
		game:hud("guide", guide.panel(game, empire, view), player)
		game:hud("news", overview.news(game, view), player)
	end)
end

function screen.announce(game: Game, team: string, news: Widget)
	each_player(game, function(player: number, empire: Empire, view: View)
		if empire.team == team then
			ui.post(game, view.news, news)
			game:sound("base:chime", { player = player })
		end
	end)
	screen.refresh(game, rules.read())
end

-- Rings every colony in its empire's color, and shows the player their range and the stars that they know.
function screen.mark_territory(game: Game)
	each_player(game, function(player: number, own: Empire)
		local range = fleet.range(game, rules.read(), own)
		for star in own.surveyed do
			game:mark(`star {star}`, { at = { star = star }, shape = "diamond", color = ui.DIM, scale = 0.8 }, player)
		end
		for _, empire in state.of(game).empires do
			local color = look.team_color(empire.team)
			for _, colony in empire.colonies do
				local star = colony.spot.star
				game:mark(
					`star {star}`,
					{ at = { star = star }, color = color, range = if empire == own then range else nil },
					player
				)
				game:mark(`colony {state.key(colony.spot)}`, { at = colony.spot, color = color }, player)
			end
		end
	end)
end

function screen.join(game: Game, event: JoinedEvent)
	game.memory.views[event.player] = { tab = "build", is_researching = false, lesson = 1, news = {} }
	each_player(game, function(player: number, empire: Empire, view: View)
		if player == event.player then
			local home = empire.colonies[1].spot
			view.spot = home
			game:open_map(player, { system = home.star, center = home.star, reach = game.params.range * OPENING_REACH })
		end
	end)
	screen.mark_territory(game)
	screen.refresh(game, rules.read())
end

local function read_spot(key: string): Spot?
	local numbers = string.split(key, ".")
	local star, planet, moon = tonumber(numbers[1]), tonumber(numbers[2] or ""), tonumber(numbers[3] or "")
	return if star
		then { star = star, planet = if planet == 0 then nil else planet, moon = if moon == 0 then nil else moon }
		else nil
end

local function order_colony(all: Rules, empire: Empire, colony: state.Colony, verb: string, object: string)
	if verb == "make" and all.recipes[object] then
		orders.build(all, empire, colony, { building = all.recipes[object].building, recipe = object })
	elseif verb == "build" then
		orders.build(all, empire, colony, { building = object })
	elseif verb == "demolish" then
		orders.demolish(all, colony, tonumber(object) or 0)
	elseif verb == "policy" then
		colony.policy[object] = NEXT_POLICY[colony.policy[object] or "auto"]
	end
end

-- A button's id is a verb, and perhaps its object.
local function obey(game: Game, all: Rules, player: number, empire: Empire, view: View, verb: string, object: string)
	local spot, chosen = view.spot, if verb == "select" then read_spot(object) else nil
	if chosen then
		view.spot, view.is_researching = chosen, false
		game:open_map(player, { system = chosen.star, center = chosen.star })
	elseif verb == "galaxy" then
		local center = (spot or empire.colonies[1].spot).star
		game:open_map(player, { center = center, reach = fleet.range(game, all, empire) * OPENING_REACH })
	elseif verb == "technologies" then
		view.is_researching = not view.is_researching
	elseif verb == "research" then
		orders.research(all, empire, object)
	elseif verb == "tab" then
		view.tab = object
	elseif verb == "skip" then
		guide.skip(view)
	elseif spot and verb == "survey" then
		orders.survey(game, all, empire, spot.star)
	elseif spot and verb == "settle" then
		orders.settle(game, all, empire, spot)
	elseif spot then
		local colony, owner = state.colony_at(game, spot)
		if colony and owner == empire then
			order_colony(all, empire, colony, verb, object)
		end
	end
end

function screen.click(game: Game, event: ClickEvent)
	local all = rules.read()
	local verb, object = string.match(event.button, "^(%S+) ?(.*)$")
	each_player(game, function(player: number, empire: Empire, view: View)
		if player == event.player then
			obey(game, all, player, empire, view, verb or "", object or "")
		end
	end)
	screen.refresh(game, all)
end

function screen.map_click(game: Game, event: MapClickEvent)
	each_player(game, function(player: number, _: Empire, view: View)
		if player == event.player then
			view.spot, view.is_researching = event.spot, false
		end
	end)
	screen.refresh(game, rules.read())
end

return screen
