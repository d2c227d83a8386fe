--!strict
-- Puts statuses on entities, and asks about them. Give it whole ids: `statuses.apply(victim, pack.id("burning"))`.
--
-- Any script can handle `base:status_applied { entity, status, source? }`, which a `before` handler may cancel, and
-- `base:status_ended { entity, status }`.

local definitions = require("./definitions")

local statuses = {}

-- Adds a stack and starts its time again, once the running script has returned. `source` is blamed for its damage.
function statuses.apply(entity: Entity, id: string, source: Entity?)
	entity.game:emit("status_applied", { entity = entity, status = definitions.resolve("status", id), source = source })
end

-- Ends it, however many stacks it has.
function statuses.remove(entity: Entity, id: string)
	entity.game:call("statuses", "remove", entity, definitions.resolve("status", id))
end

-- How many stacks the entity has, which is 0 if it does not have the status.
function statuses.stacks(entity: Entity, id: string): number
	return entity.game:call("statuses", "stacks", entity, definitions.resolve("status", id))
end

-- For a game that shows statuses in its own way.
function statuses.hide_hud(game: Game)
	game:call("statuses", "hide_hud")
end

-- A leaf that succeeds while the agent has the status.
function statuses.has_leaf(id: string): Node
	return bt.condition(`has {id}`, function(agent: Agent): boolean
		return statuses.stacks(agent, id) > 0
	end)
end

-- A leaf that applies it to the agent itself.
function statuses.apply_leaf(id: string): Node
	return bt.action(`apply {id}`, function(agent: Agent)
		statuses.apply(agent, id, agent)
	end)
end

return statuses
