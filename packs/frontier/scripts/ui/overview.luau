--!strict
-- The panel at the left: the race, research, the player's colonies, and the news.

local look = require("./look")
local research = require("@frontier/research")
local rules = require("@frontier/rules")
local state = require("@frontier/state")
local ui = require("@base/ui")

type Empire = state.Empire
type Rules = rules.Rules

local overview = {}

local LIST_HEIGHT = 190
local NEWS_SECONDS, NEWS_LINES = 12, 3

-- How far an empire is along the way to winning, from 0 to 1: half for research, and half for the megastructure.
local function progress(all: Rules, empire: Empire): number
	local studied, to_study, built = 0, 0, 0
	for id, technology in all.technologies do
		to_study += rules.total(technology.cost)
		studied += rules.total(technology.cost) * (if empire.known[id] then 1 else research.progress(empire, technology))
	end
	for _, colony in empire.colonies do
		for _, plot in colony.plots do
			local building = all.buildings[plot.building]
			if building and building.wins and plot.paid then
				built = math.max(built, rules.total(plot.paid) / math.max(rules.total(building.cost), 1))
			end
		end
	end
	return (studied / math.max(to_study, 1) + built) / 2
end

local function research_bar(all: Rules, empire: Empire): Widget
	local technology = if empire.researching then all.technologies[empire.researching] else nil
	local words = if technology then look.name("technology", technology.id) else look.say("frontier-no-research")
	local share = if technology then research.progress(empire, technology) else 0
	return { bar = share, key = words.key, args = words.args, width = look.LEFT, color = "#8a6fd0" }
end

local function colony_rows(empire: Empire, view: look.View): { { Widget } }
	local rows: { { Widget } } = {}
	local selected = if view.spot then state.key(view.spot) else nil
	for _, colony in empire.colonies do
		local key, hitch = state.key(colony.spot), look.worst_hitch(colony)
		local status = if #colony.plots == 0
			then look.say("frontier-empty", nil, ui.WARN)
			elseif hitch then look.hitch(hitch)
			else look.say("frontier-working", nil, ui.GOOD)
		local name: Widget = { text = colony.name, scale = 0.76, width = 112 }
		rows[#rows + 1] = { look.button(`select {key}`, name, key == selected), ui.with(status, { scale = 0.76 }) }
	end
	return rows
end

function overview.panel(game: Game, all: Rules, empire: Empire, view: look.View): Widget
	local lines: { Widget } = {
		{
			row = {
				{ text = ui.clock(game.time), color = ui.DIM },
				look.button("galaxy", look.say("frontier-galaxy")),
				look.button("technologies", look.say("frontier-research"), view.is_researching),
			},
			width = look.LEFT,
		},
	}
	for _, each in state.of(game).empires do
		local share = progress(all, each)
		local args = { team = each.team, percent = math.floor(share * 100), colonies = #each.colonies }
		local tip = ui.with(look.say("frontier-race-how"), { width = 260 })
		ui.add(
			lines,
			{
				bar = share,
				key = "frontier-race",
				args = args,
				width = look.LEFT,
				color = look.team_color(each.team),
				tip = tip,
			}
		)
	end
	ui.add(lines, research_bar(all, empire))
	ui.add(lines, { grid = colony_rows(empire, view), height = LIST_HEIGHT })
	return { anchor = "top_left", panel = lines }
end

function overview.news(game: Game, view: look.View): Widget
	local lines: { Widget } = {}
	for index, line in ui.recent(game, view.news, NEWS_SECONDS, NEWS_LINES) do
		lines[index] = ui.with(line, { color = ui.GOLD })
	end
	return { anchor = "top", column = lines }
end

return overview
