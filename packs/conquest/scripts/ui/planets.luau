--!strict
-- The planet table: who holds what, with how much, and buttons to buy guards.

local guards = require("../rules/guards")
local look = require("./look")
local state = require("@conquest/state")
local ui = require("@base/ui")

type Site = state.Site

local planets = {}

local TINY = 0.7
local HEIGHT = 470

local function status(game: Game, site: Site): Widget
	if not site.planet.valid then
		return look.say("status-destroyed", nil, ui.DIM)
	elseif site.is_contested then
		return look.say("status-contested", nil, ui.WARN)
	elseif site.claimant then
		local percent = math.floor(site.progress * 100)
		return look.say("status-colonising", { percent = percent }, look.team_color(site.claimant))
	elseif site.is_exposed then
		return look.say("status-exposed", { percent = math.ceil(state.wholeness(site.planet) * 100) }, ui.WARN)
	elseif state.is_attacked(game, site) then
		return look.say("status-attacked", nil, ui.WARN)
	elseif not site.resource then
		return look.say("status-home")
	end
	return if site.owner then look.say("status-colonised") else look.say("status-free", nil, ui.DIM)
end

local function yield(site: Site): Widget
	local id = site.resource
	local resource = if id then content.get("mineral", id) else nil
	if not id or not resource then
		return { text = "" }
	end
	return look.say(
		"yield",
		{ rate = string.format("%.2f", resource.yield), name = look.named("mineral", id) },
		resource.color
	)
end

local function buy_button(game: Game, team: string, site: Site, id: string): Widget
	local resource = content.get("mineral", id)
	return ui.with(look.name("character", resource.guard, resource.color), {
		button = `buy {site.index} {id}`,
		disabled = not guards.can_buy(game, team, site, id),
		scale = TINY,
	})
end

local function row(game: Game, site: Site, team: string?, view: look.View): { Widget }
	local name: Widget =
		{ button = `course {site.index}`, selected = view.course == site.index, scale = TINY, width = 66 }
	local cells: { Widget } = {
		ui.with(look.planet(site), name),
		ui.with(status(game, site), { width = 112 }),
		if site.owner then look.team(site.owner) else look.say("nobody", nil, ui.DIM),
	}
	for _, each in state.TEAMS do
		local force = site.forces[each]
		for _, count in { force.players, force.guards, force.power } do
			local color = if count > 0 then look.team_color(each) else "#56627c"
			ui.add(cells, { text = tostring(count), color = color, scale = look.SMALL })
		end
	end
	ui.add(cells, yield(site))
	if team and site.owner == team then
		for _, id in content.list("mineral") do
			ui.add(cells, buy_button(game, team, site, id))
		end
	end
	return cells
end

local function heading(game: Game, team: string?): { Widget }
	local cells: { Widget } = {}
	for _, column in { "planet", "status", "owner" } do
		ui.add(cells, look.say(`column-{column}`, nil, ui.DIM))
	end
	for _, each in state.TEAMS do
		for _, column in { "players", "guards", "power" } do
			ui.add(cells, ui.with(look.say(`column-{column}`, nil, look.team_color(each)), { scale = TINY }))
		end
	end
	ui.add(cells, look.say("column-yield", nil, ui.DIM))
	for _, id in if team then content.list("mineral") else {} do
		local resource = content.get("mineral", id)
		local args = { stock = math.floor(state.of(game).teams[team :: string].stock[id] or 0), price = resource.price }
		local lines = {
			ui.with(look.name("mineral", id, resource.color), { scale = TINY }),
			look.say("stock-and-price", args, resource.color),
		}
		local tip = look.say("price", { guard = look.named("character", resource.guard), price = resource.price })
		ui.add(cells, { column = lines, tip = tip })
	end
	return cells
end

-- `team` is the one that the player buys for, if any.
function planets.panel(game: Game, team: string?, view: look.View): Widget
	local sites = table.clone(state.of(game).sites)
	local near = team or state.TEAMS[1]
	-- From the player's homes across to the enemy's.
	local function place(site: Site): number
		return if site.half == near then site.index else 1000 - site.index
	end
	table.sort(sites, function(one: Site, other: Site): boolean
		return place(one) < place(other)
	end)
	local rows = { heading(game, team) }
	for _, site in sites do
		table.insert(rows, row(game, site, team, view))
	end
	local foot: { Widget } = {
		look.say("table-help", { player = game.params.players.power, guard = game.params.guards.power }, ui.DIM),
		ui.with(look.say("close"), { button = "close" }),
	}
	return {
		anchor = "center",
		modal = true,
		panel = { { panel = { { grid = rows, height = HEIGHT } } }, { row = foot } },
	}
end

return planets
