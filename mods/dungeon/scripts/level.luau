--!strict
-- Fills the rooms from their model's empties, and ends the game when the last boss has died.

local ending = require("@dungeon/ending")
local goals = require("@dungeon/goals")

local function populate(game: Game, kind: string, team: string?)
	local rooms = assert(game:placed("rooms"))
	for _, id in content.list(kind, "dungeon") do
		local name = string.split(id, ":")[2]
		for index, node in rooms:node_transforms(name) do
			local entity = game:spawn(kind, id, { position = node.position, forward = node.forward, team = team })
			entity.memory.index = index
			entity:effect("own", entity.stats.effect)
			goals.offer(game, name, entity)
		end
	end
end

local handlers: Handlers = {
	start = function(game)
		if game.mode == pack.id("main") then
			game.storage.tally = nil
		end
		populate(game, "prop")
		populate(game, "character", "monsters")
	end,
	-- Whoever is thrown over a wall comes back, since it may be the one with the key.
	tick = function(game)
		if game.tick % 30 == 0 then
			for _, entity in game:entities { kind = "character" } do
				if entity.position.y < -2 then
					entity:teleport(assert(game:placed("rooms")):nodes("start")[1])
				end
			end
		end
	end,
	on = {
		-- Monsters keep up with a larger party, and with heroes who have won before.
		spawned = function(game, event)
			if event.entity.valid and event.entity:has_tag("monster") then
				local wins, others = game.storage.wins or 0, math.max(#game:players() - 1, 0)
				event.entity:modify("challenge", { health = (1 + wins) * (1 + others / 2), damage = 1 + wins / 2 })
			end
		end,
		died = function(game, event)
			if event.entity:has_tag("monster") then
				ending.tally(game).slain += 1
			end
			if event.entity:has_tag("boss") and not game.params.next and not goals.current(game) then
				game.storage.wins = (game.storage.wins or 0) + 1
				for _, monster in game:entities { tag = "monster" } do
					monster:kill()
				end
				game:effect("level_up", event.entity.position)
				game:after(2.5, "won", {})
			end
		end,
		["dungeon:won"] = function(game: Game)
			ending.finish(game, true)
		end,
	},
}

return handlers
