--!strict
-- Keeps each person's screen up to date, and carries out their keys and clicks.

local guards = require("../rules/guards")
local hud = require("./hud")
local look = require("./look")
local news = require("./news")
local planets = require("./planets")
local ranks = require("../rules/ranks")
local room = require("./room")
local seats = require("@base/seats")
local state = require("@conquest/state")

type Seat = state.Seat
type View = look.View

-- Ticks between refreshes. The planet table is large, so it gets fewer.
local REFRESH_TICKS, TABLE_TICKS = 6, 30
-- Every key that is ever set. Widgets with one anchor are stacked in the order of their keys.
local KEYS = { "banner", "goal", "menu", "radar", "score", "ship", "situation", "status", "tidings", "watching" }

-- The living seat after the one being watched. A player who is out watches only their own team.
local function next_to_watch(game: Game, view: View, own: Seat?): number?
	local all = state.of(game).seats
	for step = 1, #all do
		local seat = all[((view.watching or 0) + step - 1) % #all + 1]
		if state.living(seat.entity) and (not own or own.team == seat.team) then
			return seat.index
		end
	end
	return nil
end

-- Points the camera of a person who plays nothing, and returns the seat that their HUD is about.
local function follow(game: Game, player: number, view: View, own: Seat?): Seat?
	local all = state.of(game).seats
	if own and not own.is_out then
		game:watch(player, if state.living(own.entity) then nil else state.living(own.home.planet))
		return own
	end
	if not view.watching or not state.living(all[view.watching].entity) then
		view.watching = next_to_watch(game, view, own)
	end
	local seat = if view.watching then all[view.watching] else nil
	game:watch(player, if seat then seat.entity else state.living(all[view.editing].home.planet))
	return seat
end

local function compose(game: Game, player: number, view: View): { [string]: Widget? }
	local phase, own = state.of(game).phase, state.seat_of_player(game, player)
	local seat = follow(game, player, view, own)
	if phase == "room" then
		return { menu = room.panel(game, player, view) }
	elseif phase ~= "playing" then
		return { banner = hud.banner(game, own) }
	elseif view.is_table_open then
		return { menu = planets.panel(game, if own then own.team else nil, view) }
	end
	local entity = if seat then state.living(seat.entity) else nil
	local parts: { [string]: Widget? } = {
		banner = hud.banner(game, own),
		radar = hud.radar(entity),
		score = hud.score(game),
		status = if seat then hud.status(game, seat) else nil,
		tidings = news.lines(game, view),
	}
	if seat and entity then
		parts.situation = hud.situation(game, seat, entity)
		if seat == own then
			parts.ship = if view.shows_ship then hud.ship_arrow(seat, entity) else nil
			parts.goal = hud.goal_arrow(game, seat, entity, view)
		else
			parts.watching = hud.watching(seat)
		end
	end
	return parts
end

local function refresh_one(game: Game, player: number, view: View)
	local own = state.seat_of_player(game, player)
	if own and own.site and own.site.index == view.course then
		view.course = nil
	end
	local parts = compose(game, player, view)
	for _, key in KEYS do
		game:hud(key, parts[key], player)
	end
end

local function refresh(game: Game)
	for player, view in look.views(game) do
		refresh_one(game, player, view)
	end
end

local function start(game: Game)
	game.memory.views = {}
end

local function tick(game: Game)
	local memory = state.of(game)
	if memory.phase == "countdown" and math.round((memory.deadline - game.time) * 60) % 60 == 59 then
		game:sound("base:countdown")
	end
	if game.tick % REFRESH_TICKS ~= 0 then
		return
	end
	for player, view in look.views(game) do
		if not view.is_table_open or game.tick % TABLE_TICKS == 0 then
			refresh_one(game, player, view)
		end
	end
end

-- A person gets the first free seat. In a match that is under way, they take over from its AI.
local function join(game: Game, event: { player: number })
	local view: View = { editing = 1, is_ready = false, is_table_open = false, shows_ship = true, news = {} }
	look.views(game)[event.player] = view
	local seat = seats.vacant(state.of(game).seats, function(each: Seat)
		return not each.is_out
	end)
	if seat then
		room.sit(game, event.player, view, seat)
		seat.errand = nil
		seats.control(game, seat, seat.entity)
	end
	refresh(game)
end

local function action(game: Game, event: { player: number, action: string })
	local view, own = look.views(game)[event.player], state.seat_of_player(game, event.player)
	if state.of(game).phase ~= "playing" then
		return
	elseif event.action == "boost" and own then
		ranks.fire_boost(game, own)
	elseif event.action == "planets" then
		view.is_table_open = not view.is_table_open
	elseif event.action == "arrow" then
		view.shows_ship = not view.shows_ship
	elseif event.action == "next" then
		view.watching = next_to_watch(game, view, own)
	end
	refresh(game)
end

local function click_in_table(game: Game, player: number, view: View, words: { string })
	local verb, own = words[1], state.seat_of_player(game, player)
	local site: state.Site? = state.of(game).sites[tonumber(words[2]) or 0]
	if verb == "close" then
		view.is_table_open = false
	elseif verb == "course" and site then
		view.course = if view.course == site.index then nil else site.index
	elseif verb == "buy" and site and own and words[3] and guards.buy(game, own.team, site, words[3]) then
		game:sound("base:purchase", { player = player })
	end
end

-- A button's id is a verb, and then what it applies to.
local function click(game: Game, event: { player: number, button: string })
	local view, words = look.views(game)[event.player], string.split(event.button, " ")
	local phase = state.of(game).phase
	if phase == "room" then
		room.click(game, event.player, view, words[1], words[2] or "")
	elseif phase == "playing" then
		click_in_table(game, event.player, view, words)
	end
	refresh(game)
end

local handlers: Handlers = { start = start, tick = tick, on = { joined = join, action = action, click = click } }

return handlers
