--!strict
-- Plays as a person would, with nothing but clicks and keys.

local goals = require("@dungeon/goals")

local player = {}

-- The nearest monster in sight, or else a chest in reach, or else the goal.
local function choose(game: Game, hero: Entity): Entity?
	for _, monster in hero:nearby(9, { tag = "monster" }) do
		if hero:can_see(monster) then
			return monster
		end
	end
	for _, chest in hero:nearby(20, { definition = "chest" }) do
		if chest.stats.prompt and game:path(hero.position, chest.position) then
			return chest
		end
	end
	local _, goal = goals.current(game)
	return goal
end

function player.act(t: Test, game: Game, number: number)
	local hero = game:controlled(number)
	if not hero then
		return
	end
	if game:shown("dialogue", number) then
		t:click(number, "say dungeon:help")
	end
	if hero.health < hero.max_health * 0.4 then
		t:press(number, "drink")
		t:release(number, "drink")
	end
	local target = choose(game, hero)
	if target then
		t:world_click(number, target)
		if target:has_tag("monster") and hero:distance_to(target) < 3 then
			t:press(number, "ability-mouseright")
			t:release(number, "ability-mouseright")
		end
	end
end

-- Plays every hero until the match ends, or for three minutes.
function player.play(t: Test, game: Game)
	while not game.result and game.time < 180 do
		for _, number in game:players() do
			player.act(t, game, number)
		end
		t:run { seconds = 0.5 }
	end
end

return player
