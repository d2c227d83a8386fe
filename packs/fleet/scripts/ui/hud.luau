--!strict
-- What a player sees in flight.

local battle = require("@fleet/battle")
local forces = require("@fleet/forces")
local seats = require("@fleet/seats")
local style = require("./style")

local hud = {}

local RADAR_RANGE = 450
local NEWS_SECONDS = 2.5

local function side(game: Game, team: string): Widget
	local left, color = forces.strength(game, team), style.team_color(team)
	local column: { Widget } = {
		{ key = `fleet-side-{team}`, color = color, scale = 0.85 },
		{ key = "fleet-strength", args = { ships = left.ships, turrets = left.turrets } },
		{ bar = left.ships / game.choices.ships, color = color },
	}
	return { column = column, align = "center", width = 190 }
end

local function scoreboard(game: Game, state: battle.Battle): Widget
	local clock: Widget = { text = battle.clock(game, state), scale = 1.5, width = 80, align = "center" }
	local row: { Widget } = { side(game, "allies"), clock, side(game, "enemies") }
	return { anchor = "top", panel = { { row = row } } }
end

-- The window itself shows health, speed and weapon.
local function instruments(seat: seats.Seat): Widget
	local column: { Widget } = {
		{ radar = RADAR_RANGE, kinds = { "vehicle" } },
		{ key = "fleet-kills", args = { kills = seat.kills }, color = style.GOLD },
	}
	return { anchor = "top_left", column = column, align = "center" }
end

local function nearest_enemy(ship: Entity): Widget?
	local enemy = ship:nearest_enemy(nil, "vehicle")
	return if enemy then { arrow = enemy, color = style.PINK } else nil
end

-- The words in the middle of the screen: how it ended, or else when the player is back.
local function banner(game: Game, state: battle.Battle, seat: seats.Seat): Widget?
	if state.winner then
		local has_won = state.winner == "allies"
		local panel: { Widget } = {
			{
				key = if has_won then "fleet-victory" else "fleet-defeat",
				color = if has_won then style.GREEN else style.RED,
				scale = 2.5,
			},
			{ key = "fleet-record", args = { kills = seat.kills, deaths = seat.deaths } },
			{
				key = "fleet-rocks",
				args = { rocks = state.lost_on_rocks, ships = state.ships_lost },
				color = style.DIM,
			},
		}
		return { anchor = "center", align = "center", panel = panel }
	elseif seat.returns_at then
		local seconds = math.ceil(seat.returns_at - game.time)
		return { anchor = "center", key = "fleet-respawn", args = { seconds = seconds }, scale = 2 }
	end
	return nil
end

function hud.refresh(game: Game)
	local state = battle.current(game)
	if not state then
		return
	end
	game:hud("score", scoreboard(game, state))
	for _, player in game:players() do
		local seat, ship = seats.of_player(game, player), game:controlled(player)
		if seat then
			game:hud("banner", banner(game, state, seat), player)
			game:hud("instruments", instruments(seat), player)
			game:hud("enemy", ship and nearest_enemy(ship), player)
			if game.time > (seat.news_until or math.huge) then
				game:hud("tidings", nil, player)
			end
		end
	end
end

local function tell(game: Game, seat: seats.Seat?, key: string, victim: Entity, color: string)
	if seat and seat.player then
		local args = { name = { kind = "vehicle", id = victim.definition } }
		-- Widgets with one anchor are stacked in the order of their keys, so this stays under "score".
		game:hud("tidings", { anchor = "top", key = key, args = args, color = color, scale = 1.4 }, seat.player)
		seat.news_until = game.time + NEWS_SECONDS
	end
end

-- Tells a player of a kill that they made, or of their own death.
function hud.report_loss(game: Game, victim: Entity, killer: Entity?)
	local scorer = seats.of_ship(game, killer)
	if scorer and scorer.player then
		game:sound("base:chime", { player = scorer.player })
	end
	tell(game, scorer, "fleet-destroyed", victim, style.GOLD)
	local cause = if battle.is_rock(killer) then "fleet-crashed" else "fleet-shot-down"
	tell(game, seats.of_ship(game, victim), cause, victim, style.RED)
end

return hud
