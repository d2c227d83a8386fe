--!strict
-- The run from the first level to the last: pause, fight, pause, fight, and on to the next carriage.

local cargo = require("./cargo")
local state = require("./state")
local team = require("./team")
local tutorial = require("./tutorial")
local waves = require("./waves")

local levels = {}

-- Every level's id, in the order of play.
function levels.all(): { string }
	local ids = table.clone(content.list("level"))
	table.sort(ids, function(a: string, b: string): boolean
		local first, second = content.get("level", a).order, content.get("level", b).order
		return if first == second then a < b else first < second
	end)
	return ids
end

-- The first level to play after `id`, whose `order` must be given if it may have gone. Tutorials are only for people.
function levels.after(game: Game, id: string, order: number?): string?
	local passed = order or content.get("level", id).order
	for _, other in levels.all() do
		local level = content.get("level", other)
		local is_later = level.order > passed or (level.order == passed and other > id)
		if is_later and (#game:players() > 0 or not level.tutorial) then
			return other
		end
	end
	return nil
end

-- The level to play again from: the one that the run began with, or else the first after a tutorial that is done.
local function restart_level(game: Game): string?
	local id: string? = game.choices.level
	while id and id ~= state.of(game).level and content.get("level", id).tutorial do
		id = levels.after(game, id)
	end
	return id
end

function levels.finish(game: Game, winner: string)
	local match = state.of(game)
	match.winner = winner
	print(`the {winner} win, with a score of {match.score}`)
	game:music(nil)
	game:sound(if winner == state.GLADIATORS then "base:victory" else "base:defeat")
	local score: Widget = { key = "gladiators-score", args = { score = match.score }, scale = 1.6 }
	game:finish { winner = winner, results = { widgets = { score }, again = { choices = { level = restart_level(game) } } } }
end

local function next_wave(game: Game)
	local match = state.of(game)
	match.wave, match.arrived = match.wave + 1, 0
	local wave = waves.current(game)
	if wave then
		match.phase, match.due = "pause", game.time + wave.pause
		cargo.restock(game)
		return
	end
	match.phase, match.due = "cleared", game.time + game.params.level_seconds
	if not content.get("level", match.level).tutorial then
		match.lives += 1
	end
	state.announce(game, "gladiators-level-cleared")
	game:sound("base:level_up")
	game:emit("level_cleared", { level = match.level })
end

-- Swaps the carriage, and all that is in it but the gladiators, for those of another level.
function levels.begin(game: Game, id: string)
	for _, entity in game:entities() do
		if entity.valid and entity.team ~= state.GLADIATORS then
			entity:remove()
		end
	end
	local match, level = state.of(game), content.get("level", id)
	match.level, match.order = id, level.order
	match.carriage = game:spawn("prop", level.carriage, { position = vector.zero })
	match.wave, match.arrived, match.due = 0, 0, game.time
	match.lesson, match.point, match.heading = nil, nil, nil
	game:ride(level.track)
	team.muster(game)
	state.announce(game, "gladiators-name", { name = { kind = "level", id = id } })
	print(`{level.name} begins`)
	if level.tutorial then
		match.phase = "lessons"
		tutorial.begin(game)
	else
		next_wave(game)
	end
end

local function move_on(game: Game)
	local match = state.of(game)
	local id = levels.after(game, match.level, if content.get("level", match.level) then nil else match.order)
	if id then
		levels.begin(game, id)
	else
		levels.finish(game, state.GLADIATORS)
	end
end

local function fight(game: Game)
	local match = state.of(game)
	waves.feed(game)
	if waves.left(game) == 0 then
		print(`wave {match.wave} is cleared, with {match.lives} lives left`)
		state.announce(game, "gladiators-wave-cleared")
		game:sound("base:chime")
		game:emit("wave_cleared", { level = match.level, wave = match.wave })
		next_wave(game)
	end
end

function levels.advance(game: Game)
	local match = state.of(game)
	if match.winner then
		return
	end
	local is_due = game.time >= match.due
	-- A level goes when the pack that it came from is switched off.
	local has_gone = not content.get("level", match.level) or not match.carriage.valid
	if team.is_beaten(game) then
		levels.finish(game, state.MACHINES)
	elseif has_gone or (match.phase == "cleared" and is_due) then
		move_on(game)
	elseif match.phase == "lessons" and tutorial.advance(game) then
		next_wave(game)
	elseif match.phase == "pause" and is_due then
		match.phase = "fight"
		game:sound("base:start")
	elseif match.phase == "fight" then
		fight(game)
	end
end

return levels
