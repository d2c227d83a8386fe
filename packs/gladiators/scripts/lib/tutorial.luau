--!strict
-- The tutorial. Each lesson lasts until a gladiator has done what it asks for, or a player skips it.

local cargo = require("./cargo")
local places = require("@base/places")
local state = require("./state")
local waves = require("./waves")

local tutorial = {}

-- Seconds for which a finished lesson stays on screen.
local PRAISE = 1.5
-- A jump has been a rocket's if it gets this high this soon after one.
local JUMP_HEIGHT, JUMP_SECONDS = 3.5, 1.5

-- A lesson is done by firing `weapon` so many `times`, by `holds` being true of a gladiator, or by `tutorial.credit`.
export type Step = { key: string, weapon: string?, times: number, holds: ((Game, Entity, state.Lesson) -> boolean)? }

local function has_walked(game: Game, gladiator: Entity): boolean
	return gladiator:distance_to(places.vector(state.of(game).carriage.stats.start)) > 5
end

local function has_rocket_jumped(game: Game, gladiator: Entity, lesson: state.Lesson): boolean
	local is_recent = game.time - (lesson.last_rocket or -math.huge) < JUMP_SECONDS
	return is_recent and gladiator.position.y > JUMP_HEIGHT and not gladiator.hook
end

local function has_grappled(_: Game, gladiator: Entity): boolean
	return gladiator.hook ~= nil and gladiator.position.y > JUMP_HEIGHT
end

local function has_broken_dummy(_: Game, _: Entity, lesson: state.Lesson): boolean
	return lesson.dummy ~= nil and (not lesson.dummy.valid or lesson.dummy.shield == 0)
end

local STEPS: { Step } = {
	{ key = "move", times = 1, holds = has_walked },
	{ key = "crate", times = 1 },
	{ key = "rocket", times = 2, weapon = "gladiators:rocket" },
	{ key = "jump", times = 1, holds = has_rocket_jumped },
	{ key = "machine-gun", times = 25, weapon = "gladiators:machine_gun" },
	{ key = "grenade", times = 2, weapon = "gladiators:grenade" },
	{ key = "singularity", times = 2, weapon = "gladiators:singularity" },
	{ key = "grapple", times = 1, holds = has_grappled },
	{ key = "shield", times = 1, holds = has_broken_dummy },
	{ key = "sign", times = 1 },
}
tutorial.STEPS = STEPS

local function open(game: Game, index: number)
	state.of(game).lesson = if STEPS[index] then { index = index, count = 0 } else nil
	cargo.restock(game)
end

function tutorial.begin(game: Game)
	open(game, 1)
end

function tutorial.skip(game: Game)
	local lesson = state.of(game).lesson
	if lesson then
		open(game, lesson.index + 1)
	end
end

-- Counts a deed, named by a lesson's key or weapon, if it is what the lesson in hand asks for.
function tutorial.credit(game: Game, deed: string)
	local lesson = state.of(game).lesson
	if not lesson then
		return
	end
	local step = STEPS[lesson.index]
	if deed == "gladiators:rocket" then
		lesson.last_rocket = game.time
	end
	if (deed == step.key or deed == step.weapon) and not lesson.done_at then
		lesson.count += 1
		if lesson.count >= step.times then
			lesson.done_at = game.time
			print(`lesson {step.key} is done`)
			game:sound("base:chime")
		end
	end
end

-- Returns whether the last lesson is over.
function tutorial.advance(game: Game): boolean
	local lesson = state.of(game).lesson
	if not lesson then
		return true
	end
	local step, gladiators = STEPS[lesson.index], state.gladiators(game)
	if step.key == "shield" and not lesson.dummy then
		local position = waves.find_room(game, "dummy", "pool", gladiators)
		lesson.dummy = if position then game:spawn("character", "dummy", { position = position }) else nil
	end
	for _, gladiator in gladiators do
		if step.holds and step.holds(game, gladiator, lesson) then
			tutorial.credit(game, step.key)
		end
	end
	if lesson.done_at and game.time >= lesson.done_at + PRAISE then
		open(game, lesson.index + 1)
	end
	return false
end

return tutorial
