--!strict
-- What is on screen during play. The window itself adds health, shield, the weapon and the target's bracket.

local look = require("./look")
local ranks = require("../rules/ranks")
local state = require("@conquest/state")
local ui = require("@base/ui")

type Seat = state.Seat
type Site = state.Site

local hud = {}

local WIDTH = 190
local RADAR = { on_foot = 45, flying = 650 }

-- One home: the deaths that its shield has left in it, and then what is left of the planet.
local function home_gauge(game: Game, seat: Seat): Widget
	local home, most = seat.home, game.params.players.deaths_to_expose
	local name = look.named("planet", home.definition)
	local gauge: Widget = { width = 104, color = look.team_color(seat.team) }
	if not home.planet.valid then
		return ui.with(look.say("home-destroyed", { name = name }, ui.DIM), { bar = 0, width = gauge.width })
	elseif home.is_exposed then
		local left = state.wholeness(home.planet)
		local words = look.say("home-exposed", { name = name, percent = math.ceil(left * 100) }, "#e08a1e")
		return ui.with(words, { bar = left, width = gauge.width })
	end
	gauge.bar = 1 - seat.deaths / most
	return ui.with(look.say("home-safe", { name = name, left = most - seat.deaths, most = most }), gauge)
end

-- The clock, the balance of what the teams have gathered, and the six homes.
function hud.score(game: Game): Widget
	local memory = state.of(game)
	local seconds = math.max(math.ceil(memory.deadline - game.time), 0)
	local homes: { [string]: { Widget } } = {}
	for _, seat in memory.seats do
		homes[seat.team] = homes[seat.team] or {}
		ui.add(homes[seat.team], home_gauge(game, seat))
	end
	local first, second = state.TEAMS[1], state.TEAMS[2]
	local left, right = memory.teams[first].gathered, memory.teams[second].gathered
	local function total(team: string, amount: number): Widget
		return { text = tostring(math.floor(amount)), color = look.team_color(team), width = 38, scale = 0.95 }
	end
	local share = if left + right > 0 then left / (left + right) else 0.5
	local balance: Widget = {
		bar = math.max(share, 1 - share),
		key = "conquest-balance",
		args = {
			percent = math.round(math.max(share, 1 - share) * 100),
			team = if share == 0.5 then "even" elseif share > 0.5 then first else second,
		},
		color = look.team_color(if share == 0.5 then nil elseif share > 0.5 then first else second),
		width = 130,
	}
	local clock: Widget = {
		text = ui.clock(seconds),
		scale = 1.7,
		color = if seconds < 60 then ui.WARN else nil,
	}
	local middle: Widget = { column = { clock, { row = { total(first, left), balance, total(second, right) } } } }
	return { anchor = "top", panel = { { row = { { column = homes[first] }, middle, { column = homes[second] } } } } }
end

local function boost_bar(game: Game, seat: Seat): Widget
	local ends = seat.boost_ends
	if ends then
		return ui.with(look.say("boost-on", nil, "#ff7a2e"), { bar = (ends - game.time) / game.params.boost.seconds })
	end
	local words = if seat.boost >= 1 then look.say("boost-ready", nil, "#e0a020") else look.say("boost", nil, "#a87c2c")
	return ui.with(words, { bar = seat.boost })
end

-- Level, boost, and the team's stock with the guard that each resource buys.
function hud.status(game: Game, seat: Seat): Widget
	local stock, rows = state.of(game).teams[seat.team].stock, {} :: { { Widget } }
	local can_buy = false
	for _, id in content.list("mineral") do
		local resource, amount = content.get("mineral", id), stock[id] or 0
		can_buy = can_buy or amount >= resource.price
		local row: { Widget } = {
			look.name("mineral", id, resource.color),
			{
				text = string.format("%.1f", amount),
				scale = look.SMALL,
				align = "right",
				color = if amount >= resource.price then ui.GOOD else nil,
			},
			look.icon("character", resource.guard, 0.6),
		}
		table.insert(rows, row)
	end
	local level = look.say("level", { level = seat.level, experience = seat.experience }, look.VIOLET)
	local lines: { Widget } = {
		ui.with(level, { bar = ranks.progress(game, seat), width = WIDTH }),
		ui.with(boost_bar(game, seat), { width = WIDTH }),
		{ grid = rows, width = WIDTH },
	}
	if can_buy and seat.player then
		ui.add(lines, look.say("can-buy", nil, ui.GOOD))
	end
	return { anchor = "top_left", panel = lines }
end

function hud.radar(entity: Entity?): Widget
	if entity and not entity.vehicle then
		return { anchor = "top_right", radar = RADAR.on_foot, kinds = { "character", "vehicle" } }
	end
	return { anchor = "top_right", radar = RADAR.flying, kinds = { "planet", "vehicle" } }
end

local function colonising_bar(game: Game, seat: Seat, site: Site): Widget?
	local args = { name = look.named("planet", site.definition), percent = math.floor(site.progress * 100) }
	local bar: Widget = { bar = site.progress, width = 340 }
	if not site.resource then
		return nil
	elseif site.is_contested then
		return ui.with(look.say("bar-contested", args, "#e08a1e"), bar)
	elseif site.claimant then
		return ui.with(look.say("bar-colonising", args, look.team_color(site.claimant)), bar)
	elseif site.owner ~= seat.team then
		return ui.with(look.say("bar-empty", args), bar)
	end
	local force = site.forces[seat.team]
	return look.say("bar-held", { name = args.name, guards = force.guards, most = game.params.guards.most }, ui.GOOD)
end

local function target_bar(target: Entity): Widget
	local args =
		{ name = look.named(target.kind, target.definition), health = math.ceil(target.health + target.shield) }
	return ui.with(
		look.say("target", args, look.team_color(target.team)),
		{ bar = state.wholeness(target), width = 220 }
	)
end

-- The target, the colonising bar, and any wait for a new ship.
function hud.situation(game: Game, seat: Seat, entity: Entity): Widget?
	local lines: { Widget } = {}
	local target = state.living(if seat.player then entity.target else entity.memory.target)
	if target then
		ui.add(lines, target_bar(target))
	end
	local site = state.site_of(entity.planet)
	local bar = if site then colonising_bar(game, seat, site) else nil
	if bar then
		ui.add(lines, bar)
	end
	if seat.new_ship_at then
		ui.add(lines, look.say("new-ship", { seconds = math.ceil(seat.new_ship_at - game.time) }, ui.WARN))
	end
	return if #lines > 0 then { anchor = "bottom", panel = lines } else nil
end

function hud.ship_arrow(seat: Seat, entity: Entity): Widget?
	local ship = if entity.vehicle then nil else state.living(seat.ship)
	return if ship then { arrow = ship, key = "conquest-your-ship", color = ui.GOLD } else nil
end

local function nearest_to_take(game: Game, seat: Seat, entity: Entity): Site?
	local best: Site?, least = nil, math.huge
	for _, site in state.of(game).sites do
		local distance = entity:distance_to(site.center)
		if site.owner ~= seat.team and (site.resource or site.is_exposed) and distance < least then
			best, least = site, distance
		end
	end
	return best
end

-- Points to the zone of the planet underfoot. A pilot is shown the planet chosen in the table, or the nearest to take.
function hud.goal_arrow(game: Game, seat: Seat, entity: Entity, view: look.View): Widget?
	local chosen: Site? = state.of(game).sites[view.course or 0]
	local site = if entity.vehicle then chosen or nearest_to_take(game, seat, entity) else seat.site
	if not site or not site.planet.valid or (not entity.vehicle and (not site.resource or site.owner == seat.team)) then
		return nil
	elseif entity:distance_to(site.zone) < game.params.zone.radius then
		return nil
	end
	local args = { name = look.named("planet", site.definition) }
	if site.resource then
		return { arrow = site.zone, key = "conquest-zone-of", args = args, color = ui.GOOD }
	end
	return { arrow = site.planet, key = "conquest-name", args = args, color = look.team_color(site.owner) }
end

local function headline(lines: { Widget }): Widget
	return { anchor = "center", panel = lines }
end

-- The big words in the middle: the countdown, the wait to respawn, or the result.
function hud.banner(game: Game, seat: Seat?): Widget?
	local memory = state.of(game)
	local winner = memory.winner
	if memory.phase == "countdown" then
		local seconds: Widget =
			{ text = tostring(math.ceil(memory.deadline - game.time)), scale = 5, color = ui.GOLD }
		return headline { ui.with(look.say("countdown"), { scale = 1.2, width = 220 }), seconds }
	elseif winner then
		local verdict = if not seat then "won" elseif seat.team == winner then "victory" else "defeat"
		local color = if verdict == "victory" then ui.GOLD else look.team_color(winner)
		return headline {
			ui.with(look.say(verdict, { team = winner }, color), { scale = 3 }),
			ui.with(look.say(`won-by-{memory.won_by}`, { team = winner }), { scale = 1.1 }),
		}
	elseif seat and seat.respawn_at and seat.home.planet.valid then
		local left = game.params.players.deaths_to_expose - seat.deaths
		return headline {
			ui.with(
				look.say("respawn", { seconds = math.max(math.ceil(seat.respawn_at - game.time), 0) }),
				{ scale = 2 }
			),
			ui.with(look.say("deaths-left", { left = math.max(left, 0) }, ui.WARN), { scale = 1 }),
		}
	end
	return nil
end

-- Names whom the camera follows, and what they are about.
function hud.watching(seat: Seat): Widget
	local args = {
		character = look.named("character", seat.character or ""),
		home = look.named("planet", seat.home.definition),
	}
	local lines: { Widget } = { look.say("watching", args, look.team_color(seat.team)) }
	local errand = seat.errand
	if errand then
		ui.add(lines, look.say(`errand-{errand.task}`, { name = look.named("planet", errand.site.definition) }))
	end
	ui.add(lines, look.say("watch-next", nil, ui.DIM))
	return { anchor = "bottom_right", panel = lines }
end

return hud
