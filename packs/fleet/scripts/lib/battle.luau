--!strict
-- The course of a battle: its start, its losses and its end.

local forces = require("./forces")
local seats = require("./seats")
local ui = require("@base/ui")

local battle = {}

export type Battle = {
	began_at: number,
	ended_at: number?,
	winner: string?,
	ships_lost: number,
	lost_on_rocks: number,
}

-- The match goes on for this many seconds after the last kill, so that it can be watched.
local LAST_LOOK = 3

-- It is nil until somebody launches.
function battle.current(game: Game): Battle?
	return game.memory.battle
end

function battle.begin(game: Game)
	game.memory.battle = { began_at = game.time, ships_lost = 0, lost_on_rocks = 0 }
	for team in game.params.sides do
		forces.launch_fleet(game, team, game.choices.ships)
	end
end

-- The time since it began, as minutes and seconds.
function battle.clock(game: Game, state: Battle): string
	return ui.clock((state.ended_at or game.time) - state.began_at)
end

-- Whether something is an asteroid, a planet or a moon.
function battle.is_rock(thing: Entity?): boolean
	return thing ~= nil and thing.valid and (thing.kind == "planet" or thing:has_tag("fleet_asteroid"))
end

local function decide(game: Game, state: Battle, winner: string)
	state.winner, state.ended_at = winner, game.time
	local left = forces.strength(game, winner)
	print(`{winner} win in {battle.clock(game, state)}, with {left.ships} ships and {left.turrets} turrets left`)
	print(`{state.lost_on_rocks} of {state.ships_lost} ships died on rocks`)
	game:emit("decided", { winner = winner, ships_lost = state.ships_lost, lost_on_rocks = state.lost_on_rocks })
	game:after(LAST_LOOK, "over", { winner = winner })
end

-- Counts a dead ship or turret, and ends the battle if it was its side's last.
function battle.count_loss(game: Game, victim: Entity, killer: Entity?)
	local state, team = battle.current(game), victim.team
	if not state or state.winner or not team or not game.params.sides[team] then
		return
	end
	if not victim:has_tag("fleet_turret") then
		local crashes = if battle.is_rock(killer) then 1 else 0
		state.ships_lost += 1
		state.lost_on_rocks += crashes
		game:count("ships lost")
		game:count("ships lost on rocks", crashes)
	end
	local scorer = seats.of_ship(game, killer)
	if scorer then
		scorer.kills += 1
	end
	local left = forces.strength(game, team)
	if left.ships + left.turrets == 0 then
		decide(game, state, if team == "allies" then "enemies" else "allies")
	end
end

return battle
