--!strict
-- Brings a wave's enemies aboard.

local state = require("./state")

local waves = {}

-- How many places are drawn in search of one with elbow room.
local DRAWS = 6

-- The definition of the wave that is on, or about to be. It is nil past the level's last.
function waves.current(game: Game): any
	local match = state.of(game)
	local id = content.get("level", match.level).waves[match.wave]
	return if id then content.get("wave", id) else nil
end

-- A place where a character fits, from the carriage's "pool" or "floor", and if possible away from `others`.
function waves.find_room(game: Game, character: string, from: "pool" | "floor", others: { Entity }): vector?
	local body, carriage = content.get("character", character), state.of(game).carriage
	local best: vector?, most = nil, -1
	for _ = 1, DRAWS do
		local point = carriage:spawn_point { from = from, radius = body.radius + 0.1, height = body.height }
		if not point then
			break
		end
		local room = math.huge
		for _, other in others do
			room = math.min(room, other:distance_to(point))
		end
		if room >= game.params.elbow_room then
			return point
		elseif room > most then
			best, most = point, room
		end
	end
	return best
end

local function bring(game: Game, character: string, anywhere: boolean): boolean
	local gladiators = state.gladiators(game)
	-- The floor takes those for whom the pool has no place left.
	local position = (if anywhere then nil else waves.find_room(game, character, "pool", gladiators))
		or waves.find_room(game, character, "floor", gladiators)
	if not position then
		return false
	end
	local enemy =
		game:spawn("character", character, { team = state.MACHINES, position = position, forward = -position })
	enemy:modify("difficulty", { damage = game.params.enemy_damage[game.choices.difficulty] })
	game:effect("arrival", enemy.center, { team = state.MACHINES })
	return true
end

-- Spawns whoever is due. One for whom there is no room waits until there is.
function waves.feed(game: Game)
	local match, wave = state.of(game), waves.current(game)
	while wave and match.arrived < #wave.enemies and game.time >= match.due do
		if not bring(game, wave.enemies[match.arrived + 1], wave.anywhere) then
			return
		end
		match.arrived += 1
		match.due = game.time + wave.interval
	end
end

-- The enemies who are aboard, and those still to come.
function waves.left(game: Game): number
	local wave = waves.current(game)
	return #state.enemies(game) + (if wave then math.max(#wave.enemies - state.of(game).arrived, 0) else 0)
end

return waves
