--!strict
-- The shape of what is saved. The players share everything but a `Hand`.

local ui = require("@base/ui")

export type Tower = {
	first_tier: string, -- whose name it goes by, since translations cannot know generated ids
	plot: Entity,
	plinth: Entity,
	turret: Entity,
	cost: number, -- all that has been spent on it
}

export type Hand = {
	picked: string, -- the tower that a click builds
	hovered: Entity?, -- what the pointer was last over
	affordable: boolean?, -- whether there was gold for the pick then
	selected: Entity?, -- the plot whose tower has its panel open
	news: ui.Feed,
}

export type State = {
	gold: number,
	lives: number,
	score: number,
	wave: number, -- the last that has begun
	next_wave_at: number?, -- nil while a wave is on
	waiting: number, -- pests of this wave that have yet to come
	kills: number,
	hands: { [number]: Hand },
}

local state = {}

state.KEEPERS, state.PESTS = "keepers", "pests"

function state.of(game: Game): State
	return game.memory
end

function state.start(game: Game)
	local match = state.of(game)
	match.gold, match.lives, match.score, match.kills = game.params.gold, game.params.lives, 0, 0
	match.wave, match.next_wave_at, match.waiting = 0, game.params.first_pause, 0
	match.hands = {}
end

function state.toughness(game: Game): number
	return game.params.toughness[game.choices.difficulty]
end

function state.add_score(game: Game, points: number)
	state.of(game).score += math.round(points * state.toughness(game))
end

function state.earn(game: Game, gold: number)
	state.of(game).gold += gold
	state.add_score(game, gold * game.params.points.gold)
end

function state.pests(game: Game): { Entity }
	return game:entities { kind = "character", team = state.PESTS }
end

return state
