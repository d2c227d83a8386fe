--!strict
-- Plays as a person does: by clicks alone.

local state = require("@towers/state")
local towers = require("@towers/towers")

-- To build the tower in a slot of the shop at a place or, with no slot, to upgrade what is there.
export type Step = { x: number, z: number, slot: number? }

local player = {}

function player.tile(game: Game, x: number, z: number): Entity
	return assert(game:placed(`tile-{x / 2 + 9}-{z / 2 + 5}`))
end

function player.build(t: Test, game: Game, x: number, z: number, slot: number)
	t:click(1, `pick_{slot}`)
	t:world_click(1, player.tile(game, x, z))
end

-- Takes a step if there is gold and room for it, and says whether it did.
local function try(t: Test, game: Game, step: Step): boolean
	local tile = player.tile(game, step.x, step.z)
	local tower = towers.at(tile)
	if step.slot then
		if not towers.objection(game, towers.for_sale()[step.slot], tile) then
			player.build(t, game, step.x, step.z, step.slot)
		end
	elseif tower and towers.can_afford(game, assert(towers.fields(tower.turret.definition).upgrade)) then
		t:world_click(1, tower.turret)
		t:click(1, "upgrade")
	end
	return towers.at(tile) ~= tower
end

-- Follows a plan until the match ends, and returns the winner.
function player.play(t: Test, game: Game, plan: { Step }): string?
	local done = 0
	while not game.result do
		assert(game.time < 900, `wave {state.of(game).wave} never ends`)
		if plan[done + 1] and try(t, game, plan[done + 1]) then
			done += 1
		else
			t:run { seconds = 1 }
		end
	end
	return game.result and game.result.winner
end

return player
