-- Armour: whoever has this pack's stat takes less from every hit.

local handlers: Handlers = {
	before = {
		damage = function(_game, event)
			if event.entity.stats.{id}_armored then
				event.amount *= 1 - settings.armor
			end
		end,
	},
}

return handlers
