--!strict
-- Tells people what has happened, in a line and a sound. The log gets the turning points.

local look = require("./look")
local state = require("@conquest/state")
local ui = require("@base/ui")

local on: OnHandlers = {}
local news = { handlers = { on = on } :: Handlers }

local SECONDS, MOST_LINES = 7, 4

-- `hears` says, for a person's seat, whether they are told and with what sound.
local function tell(game: Game, line: Widget?, hears: (seat: state.Seat?) -> (boolean, string?))
	for player, view in look.views(game) do
		local is_told, sound = hears(state.seat_of_player(game, player))
		if is_told and line then
			ui.post(game, view.news, ui.with(line, { scale = 1.05 }))
		end
		if is_told and sound then
			game:sound(sound, { player = player })
		end
	end
end

local function about_planet(what: string, event: any, color: string): Widget
	local id = event.planet.definition
	if what ~= "attacked" then
		print(`{id} {what} ({event.team})`)
	end
	return look.say(`news-{what}`, { name = look.named("planet", id), team = event.team }, color)
end

on["conquest:colonised"] = function(game: Game, event: any)
	tell(game, about_planet("colonised", event, look.team_color(event.team)), function(seat)
		return true, if seat and seat.team == event.team then "base:chime" else nil
	end)
end

on["conquest:attacked"] = function(game: Game, event: any)
	tell(game, about_planet("attacked", event, ui.WARN), function(seat)
		return seat ~= nil and seat.team == event.team, "base:warning"
	end)
end

on["conquest:exposed"] = function(game: Game, event: any)
	tell(game, about_planet("exposed", event, ui.GOLD), function()
		return true, "base:shield_break"
	end)
end

on["conquest:destroyed"] = function(game: Game, event: any)
	tell(game, about_planet("destroyed", event, ui.GOLD), function()
		return true, "base:big_explosion"
	end)
end

on["conquest:levelled"] = function(game: Game, event: any)
	tell(game, look.say("news-levelled", { level = event.level }, ui.GOLD), function(seat)
		return seat ~= nil and seat.entity == event.entity, "base:level_up"
	end)
end

on["conquest:decided"] = function(game: Game, event: any)
	print(`{event.team} have won by {event.by}`)
	game:music(nil)
	tell(game, nil, function(seat)
		return true, if seat and seat.team ~= event.team then "base:defeat" else "base:victory"
	end)
end

-- The latest few lines.
function news.lines(game: Game, view: look.View): Widget?
	local lines = ui.recent(game, view.news, SECONDS, MOST_LINES)
	return if #lines > 0 then { anchor = "top", panel = lines } else nil
end

return news
