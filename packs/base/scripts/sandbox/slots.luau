--!strict
-- A slot holds one entity by a key, and is filled again some time after that has died.

local slots = {}

type Slot = { entity: Entity?, empty_since: number? }

local function find(game: Game, key: string): Slot
	game.memory.slots = game.memory.slots or {}
	game.memory.slots[key] = game.memory.slots[key] or {}
	return game.memory.slots[key]
end

-- Returns the slot's entity, which `make` spawns at once the first time, and later `delay` seconds after a death.
-- While the slot is empty, it returns nil and the seconds left.
function slots.keep(game: Game, key: string, delay: number, make: () -> Entity?): (Entity?, number)
	local slot = find(game, key)
	local entity = slot.entity
	if entity and entity.valid then
		slot.empty_since = nil
		return entity, 0
	end
	local since = slot.empty_since or game.time
	slot.empty_since = since
	if entity and game.time < since + delay then
		return nil, since + delay - game.time
	end
	slot.entity, slot.empty_since = make(), nil
	return slot.entity, 0
end

return slots
