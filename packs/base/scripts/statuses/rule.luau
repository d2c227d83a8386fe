--!strict
-- Applies statuses when weapons hurt and when scripts ask, and shows each player theirs.

local active = require("./active")
local handlers = require("../lib/handlers")
local player_hud = require("../player_hud")
local statuses = require("../lib/statuses")
local ui = require("../lib/ui")

local function draw(game: Game, entity: Entity): Widget?
	local rows: { Widget } = {}
	for id, state in active.on(entity) do
		local status = content.get("status", id)
		if status then
			local left = if status.duration > 0 then active.seconds_left(game, status, state) / status.duration else 1
			local name: Widget =
				{ key = "base-status", args = { name = { kind = "base:status", id = id }, stacks = state.stacks } }
			ui.add(rows, ui.with_icon(status.icon, { name, { bar = math.clamp(left, 0, 1), color = status.color, width = 110 } }))
		end
	end
	return if #rows > 0 then { panel = rows } else nil
end

-- For the inspector.
local function inspect(game: Game, entity: Entity): { [string]: any }
	local notes = {}
	for id, state in active.on(entity) do
		local status = content.get("status", id)
		if status then
			local left = if status.duration > 0 then string.format("%.1f s", active.seconds_left(game, status, state)) else "until removed"
			notes[id] = { stacks = `{state.stacks} of {status.stacks}`, left = left, source = state.source }
		end
	end
	return notes
end

local rule: Handlers = {
	reloaded = function(game)
		for _, entity in game:entities() do
			active.follow_edit(game, entity)
		end
	end,
	on = {
		damage = function(_, event)
			local weapon = if event.weapon then content.get("weapon", event.weapon) else nil
			-- A hit that armor has stopped inflicts nothing, and a net or a freeze ray has no damage to stop.
			local has_landed = weapon and (event.amount > 0 or weapon.damage == 0)
			for _, id in if has_landed then weapon.ext.base.inflicts else {} do
				statuses.apply(event.entity, id, event.attacker)
			end
		end,
		["base:status_applied"] = function(game: Game, event: any)
			active.apply(game, event.entity, event.status, event.source)
		end,
		["base:status_cleared"] = function(game: Game, event: any)
			active.remove(game, event.entity, event.status)
		end,
		["base:status_due"] = function(game: Game, event: any)
			active.dose(game, event.entity, event.status)
		end,
	},
	exports = {
		inspect = inspect,
		remove = function(game: Game, entity: Entity, id: string)
			-- The event comes after any that would apply it, and that are still queued.
			game:emit("status_cleared", { entity = entity, status = id })
			active.remove(game, entity, id)
		end,
		stacks = function(_: Game, entity: Entity, id: string): number
			local state = active.on(entity)[id]
			return if state then state.stacks else 0
		end,
	},
}

return handlers.merge(rule, player_hud("statuses", draw))
