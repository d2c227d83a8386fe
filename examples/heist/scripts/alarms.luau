--!strict
-- What happens when a guard's alertness changes. The first alarm brings a squad, and so does the Warden's call.

local places = require("@base/places")

-- Each `key` brings a squad only once.
local function alarm(game: Game, event: any)
	if not game.memory.alarms[event.key] then
		game.memory.alarms[event.key] = true
		game:sound("base:warning")
		game:hud("news", { anchor = "top", key = "heist-squad", scale = 1.3 })
		game:after(game.params.squad.delay, "squad", { position = event.position })
	end
end

local function send_squad(game: Game, event: any)
	local squad = game.params.squad
	for index = 1, squad.size do
		local position = places.vector(squad.from) + vector.create(index % 3 - 1, 0, -(index // 3))
		local member = game:spawn("character", "responder", { team = "guards", position = position })
		-- Its tree has not begun to listen, so it is briefed through its memory.
		member.memory.suspicion, member.memory.last_known = 1, event.position
	end
	game:hud("news", nil)
end

local function alertness_changed(game: Game, event: any)
	local guard: Entity = event.entity
	if not guard.valid or not guard:has_tag("guard") then
		return
	end
	local is_alerted = event.alertness == "alerted"
	guard:modify("hurry", if is_alerted then { speed = guard.stats.hurry } else nil)
	if event.alertness == "suspicious" then
		game:sound("base:chime", { position = guard.position })
	elseif is_alerted and guard.definition == pack.id("sentry") then
		game:emit("alarm", { key = "sighting", position = event.position })
	end
end

local handlers: Handlers = {
	start = function(game)
		game.memory.alarms = {}
	end,
	on = {
		["base:alertness_changed"] = alertness_changed,
		["heist:alarm"] = alarm,
		["heist:squad"] = send_squad,
	},
}

return handlers
