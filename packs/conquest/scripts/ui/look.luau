--!strict
-- The small widgets that every screen is made of, and what one player has open.

local state = require("@conquest/state")
local ui = require("@base/ui")

local look = {}

look.VIOLET = "#9a7cf0"
look.SMALL = 0.8

-- It is in memory, so a save keeps it.
export type View = {
	-- In the room: the seat whose character is being chosen.
	editing: number,
	is_ready: boolean,
	is_table_open: boolean,
	shows_ship: boolean,
	-- The planet chosen in the table, and the seat that is watched, by their indices.
	course: number?,
	watching: number?,
	news: ui.Feed,
}

function look.views(game: Game): { [number]: View }
	return game.memory.views
end

-- A line of small text, from the message `conquest-KEY`.
function look.say(key: string, args: { [string]: any }?, color: string?): Widget
	return { key = `conquest-{key}`, args = args, color = color, scale = look.SMALL }
end

-- A definition's name, as a message's variable. One that has gone shows its id.
function look.named(kind: string, id: string): any
	return if content.get(kind, id) then { kind = kind, id = id } else id
end

function look.name(kind: string, id: string, color: string?): Widget
	return look.say("name", { name = look.named(kind, id) }, color)
end

function look.team_color(team: string?): string
	return if team then content.get("mode", "main").teams[team].color else ui.DIM
end

function look.team(team: string): Widget
	return look.say("team", { team = team }, look.team_color(team))
end

function look.planet(site: state.Site): Widget
	return look.name("planet", site.definition, look.team_color(site.owner))
end

-- A definition's icon, or a blank of about its size.
function look.icon(kind: string, id: string, scale: number): Widget
	local definition = content.get(kind, id)
	local icon: string? = if definition then definition.icon else nil
	return if icon then { image = icon, scale = scale } else { text = "", width = 32 * scale }
end

return look
