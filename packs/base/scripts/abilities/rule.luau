--!strict
-- Uses abilities when players press their keys and when scripts ask, and shows each player theirs.
--
-- An entity's memory has two tables by an ability's id: `granted`, over what its definition lists, and `used`, a tick.

local handlers = require("../lib/handlers")
local played = require("../played")
local player_hud = require("../player_hud")
local statuses = require("../lib/statuses")
local ui = require("../lib/ui")

-- Below this speed an entity is pushed the way that it faces.
local STANDING = 0.5

local function abilities_of(entity: Entity): { string }
	local has_list = entity.kind == "character" or entity.kind == "vehicle"
	local listed: { string } = if has_list then content.get(entity.kind, entity.definition).ext.base.abilities else {}
	local ids = table.clone(listed)
	for former, is_granted in entity.memory.granted or {} do
		local id = content.resolve("ability", former)
		local place = id and table.find(ids, id)
		if id and is_granted and not place then
			table.insert(ids, id)
		elseif place and not is_granted then
			table.remove(ids, place)
		end
	end
	return ids
end

-- The action that uses an ability, if it has a key in this mode.
local function action_of(game: Game, ability: any): string?
	local is_bound = ability.key and (#ability.modes == 0 or table.find(ability.modes, game.mode))
	-- The rule's `actions_from` gives this name. Abilities share it, so a player rebinds a slot once for all their characters.
	return if is_bound then `ability-{string.lower(ability.key)}` else nil
end

local function cooldown_left(game: Game, entity: Entity, id: string): number
	local used: number? = entity.memory.used and entity.memory.used[id]
	return if used then math.max(content.get("ability", id).cooldown - (game.tick - used) / 60, 0) else 0
end

local function can_pay(entity: Entity, ability: any): boolean
	return ability.cost == 0 or (entity.stats[ability.resource] or 0) >= ability.cost
end

local function is_ready(game: Game, entity: Entity, id: string): boolean
	return entity.valid
		and not entity.down
		and table.find(abilities_of(entity), id) ~= nil
		and cooldown_left(game, entity, id) == 0
		and can_pay(entity, content.get("ability", id))
end

local function use(game: Game, entity: Entity, id: string, chosen: (Entity | vector)?): boolean
	if not is_ready(game, entity, id) then
		return false
	end
	local ability, target, position = content.get("ability", id), chosen or entity.aim, entity.center
	if ability.script and game:call_script(ability.script, entity, target) == false then
		return false
	end
	if ability.effect then
		game:effect(ability.effect, position, { team = entity.team })
	end
	game:emit("ability_used", { entity = entity, ability = id, target = target })
	-- The script may have removed it.
	if not entity.valid then
		return true
	end
	entity.memory.used = entity.memory.used or {}
	entity.memory.used[id] = game.tick
	if ability.cost > 0 then
		entity.stats[ability.resource] -= ability.cost
	end
	if ability.push ~= 0 and not entity.fixed then
		local across = entity.velocity - entity.up * vector.dot(entity.velocity, entity.up)
		local heading = if vector.magnitude(across) > STANDING then vector.normalize(across) else entity.forward
		entity.velocity += heading * ability.push
	end
	for _, status in ability.statuses do
		statuses.apply(entity, status, entity)
	end
	return true
end

local function draw(game: Game, entity: Entity): Widget?
	local slots: { Widget } = {}
	for _, id in abilities_of(entity) do
		local ability = content.get("ability", id)
		local charge = if ability.cooldown > 0 then 1 - cooldown_left(game, entity, id) / ability.cooldown else 1
		local color = if not can_pay(entity, ability) then ui.BAD elseif charge < 1 then ui.DIM else ui.GOOD
		local action = action_of(game, ability)
		local name: Widget = {
			key = if action then "base-ability-with-key" else "base-ability",
			args = { name = { kind = "base:ability", id = id }, key = action and { action = action } },
		}
		ui.add(slots, { panel = { ui.with_icon(ability.icon, { name, { bar = charge, color = color, width = 100 } }) } })
	end
	return if #slots > 0 then { row = slots } else nil
end

-- For the inspector.
local function inspect(game: Game, entity: Entity): { [string]: string }
	local notes = {}
	for _, id in abilities_of(entity) do
		local ability, left = content.get("ability", id), cooldown_left(game, entity, id)
		notes[id] = if left > 0
			then string.format("ready in %.1f s", left)
			elseif can_pay(entity, ability) then "ready"
			else `needs {ability.cost} {ability.resource}`
	end
	return notes
end

local rule: Handlers = {
	on = {
		action = function(game, event)
			local entity = played(game, event.player)
			for _, id in if entity then abilities_of(entity) else {} do
				if entity and action_of(game, content.get("ability", id)) == event.action and use(game, entity, id) then
					break
				end
			end
		end,
	},
	exports = {
		inspect = inspect,
		is_ready = is_ready,
		use = use,
		set_granted = function(_: Game, entity: Entity, id: string, is_granted: boolean)
			entity.memory.granted = entity.memory.granted or {}
			entity.memory.granted[id] = is_granted
		end,
	},
}

return handlers.merge(rule, player_hud("abilities", draw))
