--!strict
-- The shape of everything that gladiators keeps in `game.memory`.

local state = {}

state.GLADIATORS, state.MACHINES = "gladiators", "machines"

-- A place in the team. With no `player`, the AI has it. While its gladiator is down, `back_at` is when the next comes.
export type Seat = { player: number?, body: Entity?, back_at: number? }

-- The tutorial's lesson in hand. `count` is how often what it asks for has been done.
export type Lesson = { index: number, count: number, done_at: number?, dummy: Entity?, last_rocket: number? }

export type State = {
	level: string,
	-- Its `order`, by which the next is found if its pack is switched off.
	order: number,
	carriage: Entity,
	-- "pause" leads up to a wave, and "cleared" to the next level. Both end at `due`; in a fight, the next enemy does.
	phase: "lessons" | "pause" | "fight" | "cleared",
	due: number,
	-- The wave's place in the level, and how many of its enemies have come.
	wave: number,
	arrived: number,
	lesson: Lesson?,
	seats: { Seat },
	lives: number,
	score: number,
	winner: string?,
	-- The last track point passed, and the way that the carriage faced when it was last upright.
	point: number?,
	heading: vector?,
	banner: { key: string, args: { [string]: any }?, ends: number }?,
}

function state.of(game: Game): State
	return game.memory
end

function state.enemies(game: Game): { Entity }
	return game:entities { kind = "character", team = state.MACHINES }
end

function state.gladiators(game: Game): { Entity }
	return game:entities { kind = "character", team = state.GLADIATORS }
end

-- Shows a message in large letters for a few seconds.
function state.announce(game: Game, key: string, args: { [string]: any }?)
	state.of(game).banner = { key = key, args = args, ends = game.time + 3 }
end

return state
