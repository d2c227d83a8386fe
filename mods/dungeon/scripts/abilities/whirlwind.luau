--!strict
-- Hurts and throws back everything round the hero, the more at each level.

local blasts = require("@dungeon/blasts")
local heroes = require("@dungeon/heroes")

return function(game: Game, hero: Entity)
	local strength = if hero.player then heroes.strength(heroes.sheet(game, hero.player)) else 1
	blasts.burst(game, { source = hero, position = hero.position, radius = 3.5, damage = 28 * strength, effect = "whirlwind" })
end
