--!strict
-- Fleet: sets the scene, briefs the players, and hands each event to the module that it concerns.

local battle = require("@fleet/battle")
local briefing = require("./ui/briefing")
local field = require("@fleet/field")
local forces = require("@fleet/forces")
local hud = require("./ui/hud")
local seats = require("@fleet/seats")

local HUD_TICKS = 15
-- How long an operator's arms stay up after a shot.
local CHEER_SECONDS = 0.5

-- The first to launch begins the battle. With no player, the AI takes the seat.
local function launch(game: Game, player: number?)
	if player and seats.of_player(game, player) then
		return
	end
	if not battle.current(game) then
		battle.begin(game)
	end
	seats.add(game, player)
	if player then
		briefing.hide(game, player)
		game:sound("base:start", { player = player })
	end
end

local function start(game: Game)
	field.launch_moons(game)
	field.strew_asteroids(game, game.params.field.count[game.choices.asteroids] or 0)
	for _, side in game.params.sides do
		local base = game:placed(side.base)
		if base then
			forces.man_turrets(game, base, game.params.operator)
		end
	end
	if #game:players() == 0 then
		launch(game, nil)
	end
end

local handlers: Handlers = {
	start = start,
	tick = function(game: Game)
		if game.tick % HUD_TICKS == 0 then
			hud.refresh(game)
		end
	end,
	before = {
		damage = function(game, event)
			local attacker = event.attacker
			if attacker and attacker.valid and attacker:has_tag("fleet_base") then
				event.amount = game.params.scrape_damage
			end
		end,
	},
	on = {
		joined = function(game, event)
			briefing.show(game, event.player)
		end,
		click = function(game, event)
			if event.button == "launch" then
				launch(game, event.player)
			end
		end,
		action = function(game, event)
			if event.action == "launch" then
				launch(game, event.player)
			end
		end,
		fired = function(_, event)
			local operator = if event.entity.valid then event.entity.pilot else nil
			if operator then
				operator:pose("cheer", CHEER_SECONDS)
			end
		end,
		died = function(game, event)
			if event.entity.kind ~= "vehicle" then
				return
			end
			local seat = seats.of_ship(game, event.entity)
			if seat then
				seats.lose_ship(game, seat, event.killer)
			end
			battle.count_loss(game, event.entity, event.killer)
			hud.report_loss(game, event.entity, event.killer)
		end,
		["fleet:respawn"] = function(game, event)
			seats.launch(game, event.seat)
		end,
		["fleet:decided"] = function(game, event)
			game:music(nil)
			game:sound(if event.winner == "allies" then "base:victory" else "base:defeat")
		end,
		["fleet:over"] = function(game, event)
			game:finish { winner = event.winner }
		end,
	},
}

return handlers
