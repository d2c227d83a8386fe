--!strict
-- Gives each player a hero, and another after a fall while the party has lives left.

local ending = require("@dungeon/ending")
local heroes = require("@dungeon/heroes")
local news = require("@dungeon/news")

local REVIVAL_SECONDS = 3

local function arrive(game: Game, event: { player: number })
	local start = assert(game:placed("rooms")):nodes("start")[1]
	local beside = vector.create((event.player - 1) % 3, 0, (event.player - 1) // 3 % 3)
	local hero = game:spawn("character", "hero", { team = "heroes", position = start + beside })
	game.memory.owners[hero] = event.player
	-- A click must reach the floor or the monster behind the hero.
	hero.pickable = false
	game:control(event.player, hero)
	game:watch(event.player, hero)
	heroes.outfit(game, event.player)
end

local handlers: Handlers = {
	start = function(game)
		game.memory.lives, game.memory.owners = game.params.lives, {}
	end,
	on = {
		joined = arrive,
		["dungeon:revived"] = arrive,
		died = function(game, event)
			local player = game.memory.owners[event.entity]
			if not player then
				return
			end
			game.memory.owners[event.entity] = nil
			game.memory.lives -= 1
			ending.tally(game).falls += 1
			if game.memory.lives > 0 then
				news.tell(game, player, { key = "dungeon-fallen" })
				game:after(REVIVAL_SECONDS, "revived", { player = player })
			else
				ending.finish(game, false)
			end
		end,
	},
}

return handlers
