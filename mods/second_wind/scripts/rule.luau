--!strict
-- `settings.heal` is the player's choice: the fraction of full health that a kill gives back.

local handlers: Handlers = {
	on = {
		died = function(game, event)
			local killer = event.killer
			-- A shot can land after its shooter has died, and a broken crate is no kill.
			if not killer or not killer.valid or event.entity.kind == "prop" then
				return
			end
			killer.health += killer.max_health * settings.heal
			if killer.player then
				game:sound("base:chime", { player = killer.player })
			end
		end,
	},
}

return handlers
