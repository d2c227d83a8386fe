--!strict
-- The panel at the right: the star or planet that is selected, or the technologies.

local colony_panel = require("./colony")
local empires = require("@frontier/empires")
local fleet = require("@frontier/fleet")
local look = require("./look")
local orders = require("@frontier/orders")
local research = require("@frontier/research")
local rules = require("@frontier/rules")
local state = require("@frontier/state")
local ui = require("@base/ui")

type Empire = state.Empire
type Rules = rules.Rules

local details = {}

local LIST_HEIGHT = 470

local function survey_button(game: Game, all: Rules, empire: Empire, star: number): Widget
	local _, distance = fleet.nearest_colony(game, empire, star)
	local words = look.say("frontier-survey", { seconds = math.ceil(fleet.trip_seconds(game, all, empire, distance)) })
	return look.order("survey", words, orders.why_not_survey(game, all, empire, star))
end

local function star_lines(game: Game, all: Rules, empire: Empire, index: number): { Widget }
	local star, system = game:star(index), game:system(index)
	local _, distance = fleet.nearest_colony(game, empire, index)
	local suns: { Widget } = {}
	for _, class in system.suns do
		ui.add(suns, look.name("star", class, content.get("star", class).color))
	end
	local facts =
		look.say("frontier-star-facts", { planets = #system.planets, distance = math.round(distance) }, ui.DIM)
	local lines: { Widget } = { { text = star.name, scale = 1.3 }, { row = suns }, facts }
	if not empire.surveyed[index] then
		ui.add(lines, survey_button(game, all, empire, index))
		return lines
	end
	local rows: { { Widget } } = {}
	for _, found in state.bodies(game, index) do
		local colony, claim = state.colony_at(game, found.spot), state.of(game).claims[state.key(found.spot)]
		local name: Widget = { text = string.sub(found.body.name, #star.name + 2), scale = look.SMALL, width = 52 }
		rows[#rows + 1] = {
			ui.with(
				name,
				{ button = `select {state.key(found.spot)}`, color = if claim then look.team_color(claim) else nil }
			),
			look.say(
				"frontier-room",
				{ slots = if colony then colony.slots else empires.slots(game, found.spot, found.body) },
				ui.DIM
			),
			look.deposits(if colony then colony.deposits else found.body.deposits),
		}
	end
	ui.add(lines, { grid = rows, height = LIST_HEIGHT - 60 })
	return lines
end

local function planet_lines(game: Game, all: Rules, empire: Empire, spot: Spot, tab: string): { Widget }
	local body = state.body(game, spot)
	local colony, owner = state.colony_at(game, spot)
	local name = if colony then colony.name elseif body then body.name else "?"
	local title: { Widget } =
		{ { text = name, scale = 1.3, color = if owner then look.team_color(owner.team) else nil } }
	if body then
		ui.add(title, look.name("planet", body.definition, ui.DIM))
	end
	local lines: { Widget } = { { row = title, width = look.RIGHT } }
	if colony and owner == empire then
		local more = colony_panel.lines(all, empire, colony, tab)
		return table.move(more, 1, #more, #lines + 1, lines)
	elseif colony then
		ui.add(lines, look.say("frontier-rival-colony", { buildings = #colony.plots }, ui.DIM))
	elseif not empire.surveyed[spot.star] then
		ui.add(lines, survey_button(game, all, empire, spot.star))
	elseif body then
		ui.add(lines, look.deposits(body.deposits))
		ui.add(lines, look.say("frontier-room", { slots = empires.slots(game, spot, body) }, ui.DIM))
		ui.add(lines, look.amounts("frontier-ship-costs", rules.amounts(game.params.colony_ship.cost)))
		ui.add(
			lines,
			look.order("settle", look.say("frontier-settle"), orders.why_not_settle(game, all, empire, spot))
		)
	end
	return lines
end

-- What a technology opens the way to, and what must come before it.
local function technology_tip(all: Rules, technology: rules.Technology): Widget
	local lines: { Widget } = {}
	local function mention(label: string, kind: string, id: string)
		ui.add(lines, { row = { look.say(label, nil, ui.DIM), look.name(kind, id) } })
	end
	local function mention_unlocked(kind: string, things: { [string]: any })
		for id, thing in things do
			if thing.technology == technology.id then
				mention("frontier-unlocks", kind, id)
			end
		end
	end
	mention_unlocked("recipe", all.recipes)
	mention_unlocked("building", all.buildings)
	for _, field in { "range", "speed", "probes", "pace" } do
		local amount = (technology :: any)[field]
		if amount ~= 0 then
			ui.add(lines, look.say(`frontier-bonus-{field}`, { amount = amount, percent = amount * 100 }, ui.GOOD))
		end
	end
	for _, id in technology.requires do
		mention("frontier-requires", "technology", id)
	end
	return { column = lines }
end

local function research_lines(all: Rules, empire: Empire): { Widget }
	local left: { rules.Technology } = {}
	for id, technology in all.technologies do
		if not empire.known[id] then
			table.insert(left, technology)
		end
	end
	table.sort(left, function(one: rules.Technology, other: rules.Technology): boolean
		local difference = rules.total(one.cost) - rules.total(other.cost)
		return if difference ~= 0 then difference < 0 else one.id < other.id
	end)
	local rows: { { Widget } } = {}
	for _, technology in left do
		local button = look.button(
			`research {technology.id}`,
			look.name("technology", technology.id),
			technology.id == empire.researching
		)
		local more: Widget = {
			width = 140,
			disabled = not research.is_open(all, empire, technology),
			tip = technology_tip(all, technology),
		}
		rows[#rows + 1] = { ui.with(button, more), look.amounts(nil, technology.cost) }
	end
	return {
		{ key = "frontier-research", scale = 1.3 },
		ui.with(look.say("frontier-research-how", nil, ui.DIM), { width = look.RIGHT }),
		{ grid = rows, height = LIST_HEIGHT },
	}
end

-- It is built only while it is open.
function details.panel(game: Game, all: Rules, empire: Empire, view: look.View): Widget?
	local spot = view.spot
	local lines = if view.is_researching
		then research_lines(all, empire)
		elseif spot and spot.planet then planet_lines(game, all, empire, spot, view.tab)
		elseif spot then star_lines(game, all, empire, spot.star)
		else nil
	return if lines then { anchor = "top_right", align = "left", width = look.RIGHT, panel = lines } else nil
end

return details
