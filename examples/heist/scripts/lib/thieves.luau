--!strict
-- What a thief can do, whether a person or a tree plays it.

local senses = require("@base/senses")
local ui = require("@base/ui")

local thieves = {}

local LIFT = vector.create(0, 0.1, 0)

-- Guards hear it, and players see how far it carries. With no `source` it is nobody's, so every team listens.
local function noise(game: Game, key: string, position: vector, radius: number, source: Entity?)
	senses.noise(game, { position = position, radius = radius, source = source })
	game:draw(key, { ring = radius, position = position + LIFT, color = ui.DIM, fill = 0.06, opacity = 0.6, seconds = 0.3 })
end

-- Whether `seconds` have passed since the thief last did this. If so, the wait starts again.
local function take_turn(thief: Entity, move: string, seconds: number): boolean
	local is_ready = thieves.wait_left(thief, move) == 0
	if is_ready then
		thief.memory[`{move}_ready_at`] = thief.game.time + seconds
	end
	return is_ready
end

function thieves.wait_left(thief: Entity, move: string): number
	return math.max((thief.memory[`{move}_ready_at`] or 0) - thief.game.time, 0)
end

function thieves.all(game: Game): { Entity }
	return game:entities { kind = "character", team = "thieves" }
end

-- What to go for next: the nearest loot, then whoever wears the rest, then the exit.
function thieves.goal(thief: Entity): Entity
	local game = thief.game
	return thief:nearby(100, { tag = "loot" })[1] or game:entities({ tag = "boss" })[1] or assert(game:placed("exit"))
end

function thieves.set_running(thief: Entity, is_running: boolean)
	if is_running ~= (thief.memory.is_running == true) then
		thief.memory.is_running = is_running
		thief:modify("run", if is_running then { speed = thief.game.params.run.speed } else nil)
	end
end

-- Call it in every tick, for the noise of running and the cover of bushes.
function thieves.update(thief: Entity, is_in_bush: boolean)
	local game = thief.game
	local run, is_loud = game.params.run, thief.memory.is_running and vector.magnitude(thief.velocity) > 1
	if is_loud and take_turn(thief, "stride", run.stride_seconds) then
		noise(game, `steps {thief.id}`, thief.position, run.noise, thief)
	end
	local is_hidden = is_in_bush and not is_loud
	thief.stats.visibility = if is_hidden then game.params.hidden_visibility else 1
	thief.tint = if is_hidden then "#607890" else nil
end

-- Lobs a pebble toward a point, over any wall.
function thieves.throw(thief: Entity, toward: vector)
	local game, offset = thief.game, (toward - thief.position) * vector.create(1, 0, 1)
	local pebble = game.params.pebble
	if take_turn(thief, "pebble", pebble.cooldown) then
		local position = thief.position + offset * math.min(pebble.range / vector.magnitude(offset), 1)
		game:effect("base:sparks", position + LIFT)
		noise(game, `pebble {thief.id}`, position, pebble.noise)
	end
end

-- The guard that a blow would land on.
function thieves.victim(thief: Entity): Entity?
	local guard = thief:nearby(thief.game.params.blow.reach, { tag = "guard" })[1]
	return if guard and thief:can_see(guard) then guard else nil
end

function thieves.is_unaware(guard: Entity): boolean
	return guard.down or not guard.memory.target
end

function thieves.strike(thief: Entity)
	local game, guard = thief.game, thieves.victim(thief)
	local blow = game.params.blow
	if guard and take_turn(thief, "blow", blow.cooldown) then
		guard:damage(if thieves.is_unaware(guard) then blow.unaware else blow.aware, thief)
		game:effect("base:sparks", guard.center)
		noise(game, `blow {thief.id}`, guard.position, blow.noise, thief)
	end
end

return thieves
