--!strict
-- Uses abilities, and hands them out. Give it whole ids: `abilities.use(hero, pack.id("fireball"), enemy)`.
--
-- Any script can handle `base:ability_used { entity, ability, target? }`.

local definitions = require("./definitions")

local abilities = {}

local function call(export: string, entity: Entity, id: string, ...: any): any
	return entity.game:call("abilities", export, entity, definitions.resolve("ability", id), ...)
end

-- Whether the entity has the ability, its cooldown is over, and it can pay.
function abilities.is_ready(entity: Entity, id: string): boolean
	return call("is_ready", entity, id)
end

-- Uses it if it is ready, and says whether that happened. With no `target`, its script gets where the entity aims.
function abilities.use(entity: Entity, id: string, target: (Entity | vector)?): boolean
	return call("use", entity, id, target)
end

-- Gives the entity an ability that its definition lacks.
function abilities.grant(entity: Entity, id: string)
	call("set_granted", entity, id, true)
end

-- Takes one away, even one of its definition's.
function abilities.revoke(entity: Entity, id: string)
	call("set_granted", entity, id, false)
end

-- For a game that shows abilities in its own way.
function abilities.hide_hud(game: Game)
	game:call("abilities", "hide_hud")
end

-- A leaf that succeeds while the agent could use it.
function abilities.ready_leaf(id: string): Node
	return bt.condition(`{id} is ready`, function(agent: Agent): boolean
		return abilities.is_ready(agent, id)
	end)
end

-- A leaf that uses it on `memory.target`, and fails if it cannot.
function abilities.use_leaf(id: string): Node
	return bt.action(`use {id}`, function(agent: Agent): boolean
		local target: Entity? = agent.memory.target
		return abilities.use(agent, id, if target and target.valid then target else nil)
	end)
end

return abilities
