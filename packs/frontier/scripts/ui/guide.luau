--!strict
-- Leads a new player from one mine to a first colony. Each lesson lasts until what it asks for has been done.

local look = require("./look")
local state = require("@frontier/state")
local ui = require("@base/ui")

type Empire = state.Empire

local guide = {}

local function has(id: string): (Game, Empire) -> boolean
	local whole = `frontier:{id}`
	return function(_: Game, empire: Empire): boolean
		for _, colony in empire.colonies do
			for _, plot in colony.plots do
				if plot.recipe == whole or plot.building == whole then
					return true
				end
			end
		end
		return false
	end
end

local function has_surveyed(_: Game, empire: Empire): boolean
	for star in empire.surveyed do
		if star ~= empire.colonies[1].spot.star then
			return true
		end
	end
	return false
end

local function has_claimed(game: Game, empire: Empire): boolean
	for key, team in state.of(game).claims do
		if team == empire.team and key ~= state.key(empire.colonies[1].spot) then
			return true
		end
	end
	return false
end

local function has_settled(_: Game, empire: Empire): boolean
	return #empire.colonies > 1
end

local LESSONS: { { key: string, is_done: (Game, Empire) -> boolean } } = {
	{ key = "steel", is_done = has("steel") },
	{ key = "copper", is_done = has("copper_ore") },
	{ key = "wire", is_done = has("wire") },
	{ key = "power", is_done = has("solar_array") },
	{ key = "parts", is_done = has("parts") },
	{ key = "survey", is_done = has_surveyed },
	{ key = "settle", is_done = has_claimed },
	{ key = "wait", is_done = has_settled },
	{ key = "port", is_done = has("port") },
	{ key = "research", is_done = has("data") },
}

function guide.skip(view: look.View)
	view.lesson = #LESSONS + 1
end

function guide.panel(game: Game, empire: Empire, view: look.View): Widget?
	while LESSONS[view.lesson] and LESSONS[view.lesson].is_done(game, empire) do
		view.lesson += 1
	end
	local lesson = LESSONS[view.lesson]
	if not lesson then
		return nil
	end
	local title = look.say("frontier-guide", { step = view.lesson, steps = #LESSONS }, ui.GOLD)
	return {
		anchor = "bottom_left",
		color = ui.GOLD,
		panel = {
			{
				row = { title, ui.with(look.button("skip", look.say("frontier-skip")), { scale = 0.7 }) },
				width = look.LEFT,
			},
			{ key = `frontier-guide-{lesson.key}`, width = look.LEFT, scale = 0.88 },
		},
	}
end

return guide
