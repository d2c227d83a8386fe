--!strict
-- Every planet that is held gets a medic: at once when the mod arrives mid-match, and after that as each is colonised.

local function post_medic(game: Game, planet: Entity)
	game:call("conquest:main", "post_guard", planet, pack.id("medic"))
end

local handlers: Handlers = {
	start = function(game)
		for _, planet in if game.tick > 0 then game:entities { kind = "planet" } else {} do
			post_medic(game, planet)
		end
	end,
	on = {
		["conquest:colonised"] = function(game: Game, event: any)
			post_medic(game, event.planet)
		end,
	},
}

return handlers
