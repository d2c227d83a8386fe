--!strict
-- The small widgets that every panel is made of.

local rules = require("@frontier/rules")
local state = require("@frontier/state")
local ui = require("@base/ui")

local look = {}

look.SMALL = 0.82
-- The width of what is inside the panels at the right and at the left.
look.RIGHT, look.LEFT = 365, 250

-- What one player has open. It is in memory, so a save keeps it.
export type View = {
	spot: Spot?,
	tab: string,
	is_researching: boolean,
	lesson: number,
	news: ui.Feed,
}

-- A line of small text, from a message.
function look.say(key: string, args: { [string]: any }?, color: string?): Widget
	return { key = key, args = args, color = color, scale = look.SMALL }
end

-- A definition's name, in the player's language.
function look.name(kind: string, id: string, color: string?): Widget
	if not content.get(kind, id) then
		return { text = id, color = ui.DIM, scale = look.SMALL }
	end
	return look.say("frontier-name", { name = { kind = kind, id = id } }, color)
end

function look.resource(id: string): Widget
	local resource = content.get("resource", id)
	return look.name("resource", id, if resource then resource.color else nil)
end

function look.button(id: string, words: Widget, is_selected: boolean?): Widget
	return ui.with(words, { button = id, selected = is_selected })
end

-- A button that is grayed out, with the reason below it, if there is one.
function look.order(id: string, words: Widget, why_not: string?): Widget
	local button = ui.with(words, { button = id, disabled = why_not ~= nil, width = look.RIGHT })
	return { column = { button, if why_not then look.say(why_not, nil, ui.WARN) else nil :: any } }
end

-- "20 Steel  5 Parts", each in its color, after a label. Rates are shown by the minute.
function look.amounts(label: string?, amounts: rules.Amounts, factor: number?): Widget
	local row: { Widget } = if label then { look.say(label, nil, ui.DIM) } else {}
	for id, amount in amounts do
		local resource = content.get("resource", id)
		local args = {
			amount = math.round(amount * (factor or 1)),
			name = if resource then { kind = "resource", id = id } else id :: any,
		}
		ui.add(row, look.say("frontier-amount", args, if resource then resource.color else ui.DIM))
	end
	return { row = row }
end

function look.deposits(deposits: { [string]: number }): Widget
	local row: { Widget } = {}
	for key, richness in deposits do
		local percent = math.round(richness * 100)
		ui.add(
			row,
			{
				key = `frontier-deposit-{key}`,
				args = { percent = percent },
				text = `{key} {percent}%`,
				scale = look.SMALL,
				color = ui.GOLD,
			}
		)
	end
	return if #row > 0 then { row = row } else look.say("frontier-no-deposits", nil, ui.DIM)
end

-- What holds something back, in a few words or with its cure.
function look.hitch(hitch: state.Hitch, with_cure: boolean?): Widget
	local resource = hitch.resource
	local name = if resource and content.get("resource", resource)
		then { kind = "resource", id = resource }
		else resource :: any
	local color = if hitch.cause == "storage" then ui.DIM elseif hitch.cause == "missing" then ui.BAD else ui.WARN
	return look.say(`frontier-{if with_cure then "cure" else "hitch"}-{hitch.cause}`, { name = name }, color)
end

-- The hitch that matters most in a colony. A full store is the least of them.
function look.worst_hitch(colony: state.Colony): state.Hitch?
	local order: { [string]: number } = { power = 6, workers = 5, cost = 4, input = 3, missing = 2, storage = 1 }
	local worst: state.Hitch? = nil
	for _, plot in colony.plots do
		local hitch = plot.hitch
		if hitch and (not worst or order[hitch.cause] > order[worst.cause]) then
			worst = hitch
		end
	end
	return worst
end

function look.team_color(team: string): string
	local known = content.get("mode", "frontier:main").teams[team]
	return if known then known.color else ui.DIM
end

return look
