--!strict
-- The statuses that are on entities. Each is kept in `entity.memory.statuses` by its id, and has one timer running.

local active = {}

export type Active = {
	stacks: number,
	source: Entity?,
	-- The times at which it was last applied, and last did its damage.
	applied: number,
	dosed: number,
	timer: number?,
}

-- The most that `entity:modify` takes.
local MAX_FACTOR = 1e6
-- Times are sums of sixtieths, which are not exact.
local MOMENT = 1e-6

function active.on(entity: Entity): { [string]: Active }
	return if entity.valid then entity.memory.statuses or {} else {}
end

function active.seconds_left(game: Game, status: any, state: Active): number
	return if status.duration > 0 then state.applied + status.duration - game.time else math.huge
end

-- All of an entity's statuses make one modifier.
local function modify(entity: Entity)
	local factors: { [string]: number } = {}
	for id, state in active.on(entity) do
		local status = content.get("status", id)
		for path, factor in if status then status.modifiers else {} do
			if entity:can_modify(path) then
				factors[path] = math.min((factors[path] or 1) * factor ^ state.stacks, MAX_FACTOR)
			end
		end
	end
	entity:modify("statuses", if next(factors) then factors :: any else nil)
end

local function start_timer(game: Game, entity: Entity, id: string, state: Active, seconds: number)
	if state.timer then
		game:cancel(state.timer)
	end
	state.timer = game:after(math.max(seconds, 0), "status_due", { entity = entity, status = id })
end

local function wait_for_dose(game: Game, entity: Entity, id: string, state: Active)
	local status = content.get("status", id)
	local until_dose = state.dosed + status.interval - game.time
	start_timer(game, entity, id, state, math.min(until_dose, active.seconds_left(game, status, state)))
end

function active.apply(game: Game, entity: Entity, id: string, source: Entity?)
	local status = content.get("status", id)
	if not status or not entity.valid or not table.find(status.affects, entity.kind) then
		return
	end
	entity.memory.statuses = active.on(entity)
	local state: Active = entity.memory.statuses[id] or { stacks = 0, applied = game.time, dosed = game.time }
	entity.memory.statuses[id] = state
	state.stacks, state.applied, state.source = math.min(state.stacks + 1, status.stacks), game.time, source
	wait_for_dose(game, entity, id, state)
	entity:effect(id, status.effect)
	modify(entity)
end

function active.remove(game: Game, entity: Entity, id: string)
	local state = active.on(entity)[id]
	if state then
		game:cancel(state.timer :: number)
		entity.memory.statuses[id] = nil
		entity:effect(id, nil)
		game:emit("status_ended", { entity = entity, status = id })
		modify(entity)
	end
end

-- Its timer has fired: it does the damage of the time since the last dose, and ends if its time is up.
function active.dose(game: Game, entity: Entity, id: string)
	-- Unlike the dead, an entity whose pack is absent still has its memory, and may come back.
	if not entity.valid and pcall(function() return entity.memory end) then
		return start_timer(game, entity, id, entity.memory.statuses[id], 1)
	end
	local state, status = active.on(entity)[id], content.get("status", id)
	if not state or not status then
		return
	end
	local amount = status.damage * state.stacks * math.min(game.time - state.dosed, status.interval + 1 / 60)
	state.dosed = game.time
	if amount > 0 then
		entity:damage(amount, state.source, { tags = status.tags })
	elseif amount < 0 then
		entity.health = math.min(entity.health - amount, entity.max_health)
	end
	if active.seconds_left(game, status, state) < MOMENT then
		active.remove(game, entity, id)
	else
		wait_for_dose(game, entity, id, state)
	end
end

-- Brings an entity's statuses into line with their definitions. One whose pack is absent does nothing until it returns.
function active.follow_edit(game: Game, entity: Entity)
	local states = active.on(entity)
	if not next(states) then
		return
	end
	for former, state in table.clone(states) do
		local id = content.resolve("status", former)
		entity:effect(former, nil)
		if id then
			local status = content.get("status", id)
			states[former] = nil
			states[id], state.stacks = state, math.min(state.stacks, status.stacks)
			wait_for_dose(game, entity, id, state)
			entity:effect(id, status.effect)
		end
	end
	modify(entity)
end

return active
