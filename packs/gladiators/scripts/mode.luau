--!strict
-- Gladiators. The engine does the riding, the shooting and the sliding about; this runs the waves and keeps the score.

local cargo = require("@gladiators/cargo")
local hud = require("./hud")
local levels = require("@gladiators/levels")
local ride = require("@gladiators/ride")
local state = require("@gladiators/state")
local team = require("@gladiators/team")
local tutorial = require("@gladiators/tutorial")
local waves = require("@gladiators/waves")

local UPKEEP_TICKS = 6

local function start(game: Game)
	local match = state.of(game)
	match.seats, match.lives, match.score = {}, game.params.lives, 0
	for index = 1, game.params.seats do
		match.seats[index] = {}
	end
	for _, player in game:players() do
		team.seat(game, player)
	end
	local chosen: string = game.choices.level
	local is_passed_by = #game:players() == 0 and content.get("level", chosen).tutorial
	levels.begin(game, if is_passed_by then levels.after(game, chosen) or chosen else chosen)
end

local function upkeep(game: Game)
	levels.advance(game)
	if state.of(game).winner then
		return
	end
	team.reinforce(game, function(): vector?
		return waves.find_room(game, game.params.gladiator, "floor", state.enemies(game))
	end)
	cargo.mend(game)
	if ride.follow(game) then
		tutorial.credit(game, "sign")
	end
	hud.refresh(game)
end

local function tick(game: Game)
	if game.tick % UPKEEP_TICKS == 0 then
		upkeep(game)
	end
	hud.miniature(game)
end

local function before_damage(_: Game, event: DamageEvent)
	event.entity.memory.was_shielded = event.entity.valid and event.entity.shield > 0
end

local function damage(game: Game, event: DamageEvent)
	local victim = event.entity
	if not victim.valid or not victim.memory.was_shielded or victim.shield > 0 then
		return
	elseif victim.player then
		game:sound("base:shield_break", { player = victim.player })
	else
		game:effect("shield_break", victim.center)
	end
end

-- The dead cannot be asked how they stood, so this is done just before.
local function before_death(game: Game, event: DiedEvent)
	local victim = event.entity
	if victim.team == state.MACHINES then
		local is_trick = victim.down or not victim.grounded
		victim.memory.points = (victim.stats.points or 0) * (if is_trick then game.params.trick_bonus else 1)
	elseif victim:has_tag("crate") then
		victim.memory.spills_at = victim.center
	end
end

local function died(game: Game, event: DiedEvent)
	local victim = event.entity
	state.of(game).score += victim.memory.points or 0
	if victim.memory.spills_at then
		cargo.spill(game, victim.memory.spills_at)
		tutorial.credit(game, "crate")
	elseif victim.team == state.GLADIATORS then
		team.fall(game, victim, event.killer)
	end
end

local handlers: Handlers = {
	start = start,
	tick = tick,
	before = { damage = before_damage, died = before_death },
	on = {
		damage = damage,
		died = died,
		fired = function(game, event)
			tutorial.credit(game, event.weapon)
		end,
		joined = function(game, event)
			team.seat(game, event.player)
		end,
		action = function(game, event)
			if event.action == "skip" then
				tutorial.skip(game)
			end
		end,
	},
}

return handlers
