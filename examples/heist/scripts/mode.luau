--!strict
-- The thieves win by bringing all the loot to the exit, and lose when none is left standing.

local alarms = require("./alarms")
local handlers = require("@base/handlers")
local hud = require("./hud")
local thieves = require("@heist/thieves")
local ui = require("@base/ui")

local function spawn_thief(game: Game): Entity
	local position = assert(game:placed("exit")).position + vector.create(#thieves.all(game) % 3, 0, 0)
	return game:spawn("character", "burglar", { team = "thieves", position = position })
end

local function start(game: Game)
	game.memory.stolen, game.memory.knockouts = 0, 0
	spawn_thief(game)
end

-- The first person takes over from the AI, and each of the others brings a thief of their own.
local function joined(game: Game, event: { player: number })
	local first = thieves.all(game)[1]
	game:control(event.player, if first and not first.player then first else spawn_thief(game))
end

local function finish(game: Game, won: boolean)
	local memory, best = game.memory, game.storage.best_seconds
	if won then
		best = math.min(best or math.huge, game.time)
		game.storage.best_seconds = best
	end
	local rows: { { any } } = {
		{ { key = "heist-result-loot" }, `{memory.stolen} / {game.params.loot}` },
		{ { key = "heist-result-knockouts" }, memory.knockouts },
		{ { key = "heist-result-time" }, ui.clock(game.time) },
		{ { key = "heist-result-best" }, if best then ui.clock(best) else "-" },
	}
	local verdict = if not won then "heist-caught" elseif memory.alarms.sighting then "heist-seen" else "heist-unseen"
	game:finish { winner = if won then "thieves" else "guards", results = { text = { key = verdict }, table = rows } }
end

local function tick(game: Game)
	local all, in_bush = thieves.all(game), {}
	for _, bush in game:entities { tag = "hiding_place" } do
		for _, thief in bush:inside { team = "thieves" } do
			in_bush[thief] = true
		end
	end
	for _, thief in all do
		local player = thief.player
		if player then
			thieves.set_running(thief, game:held(player, "run"))
		end
		thieves.update(thief, in_bush[thief] == true)
	end

	if #all == 0 then
		finish(game, false)
	elseif game.memory.stolen >= game.params.loot and #assert(game:placed("exit")):inside { team = "thieves" } > 0 then
		finish(game, true)
	end
end

local rules: Handlers = {
	start = start,
	tick = tick,
	on = {
		joined = joined,
		action = function(game, event)
			local thief = game:controlled(event.player)
			if thief and event.action == "strike" then
				thieves.strike(thief)
			end
		end,
		world_click = function(game, event)
			local thief = game:controlled(event.player)
			if thief then
				thieves.throw(thief, event.position)
			end
		end,
		entered = function(game, event)
			if event.entity.team == "thieves" and event.trigger.valid and event.trigger:has_tag("loot") then
				game.memory.stolen += 1
				game:sound("base:level_up")
				event.trigger:remove()
			end
		end,
		died = function(game, event)
			game.memory.knockouts += if event.entity:has_tag("guard") then 1 else 0
			if event.entity:has_tag("boss") then
				game:spawn("prop", "crown", { position = event.entity.position })
			end
		end,
	},
}

return handlers.merge(rules, alarms, hud)
