--!strict
-- What the party should do next. A goal is done once each of its entities is gone, or has `memory.done`.

local goals = {}

local entities: { [string]: { Entity } } = {}

-- Adds an entity to the goal of that name, if the level has one. The latest comes first, so doors go from south to north.
function goals.offer(game: Game, name: string, entity: Entity)
	if table.find(game.params.goals, name) then
		entities[name] = entities[name] or {}
		table.insert(entities[name], 1, entity)
	end
end

local function first_left(name: string): Entity?
	for _, entity in entities[name] or {} do
		if entity.valid and not entity.memory.done then
			return entity
		end
	end
	return nil
end

function goals.is_done(name: string): boolean
	return entities[name] ~= nil and first_left(name) == nil
end

-- The goal after the last that is done, so that a party which skips one is not sent back. It is nil at the end.
function goals.current(game: Game): (string?, Entity?)
	local names: { string } = game.params.goals
	local place = 1
	for index, name in names do
		if goals.is_done(name) then
			place = index + 1
		end
	end
	local name: string? = names[place]
	return name, if name then first_left(name) else nil
end

return goals
