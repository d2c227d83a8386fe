--!strict
-- Sight, hearing and pain, which raise a suspicion that fades again. Put a tree inside `senses.watch`, and it has these
-- in `agent.memory`:
--
--     suspicion    from 0 to 1
--     alertness    "calm", "suspicious" or "alerted"; it falls only when suspicion is back at 0
--     target       the enemy that it sees and is sure of, as `@base/ai` expects
--     last_known   where it last sensed something, until it is calm again
--     stimulus     what that was: `{ sense, source, told_by, time }`
--
-- `senses/param.luau` lists the params that tune it.

local ai = require("./ai")
local options = require("./options")
local param = require("./senses/param")
local places = require("./places")
local sight = require("./senses/sight")

local senses = {}

export type Alertness = "calm" | "suspicious" | "alerted"
-- Something that an agent senses. It adds `strength` to its suspicion, but takes that no higher than `up_to`.
export type Stimulus = {
	sense: string,
	position: vector,
	strength: number,
	up_to: number?,
	source: Entity?,
	-- The friend who passed it on.
	told_by: Entity?,
	-- When it was so, if that is not now. Older news does not move `last_known`.
	time: number?,
}

senses.COLORS = { calm = "#9eb0ce", suspicious = "#ffc85c", alerted = "#ff6c70" } :: { [string]: string }
senses.outline = sight.outline

-- However near an enemy is, noticing it takes this fraction of `notice_seconds`.
local QUICKEST = 0.2
-- What a noise adds, and the most that noises alone can bring: nobody is sure of what they have only heard.
local NOISE, NOISE_AT_MOST = 0.5, 0.9
-- The least seconds between two tellings by one agent.
local TELLING_SECONDS = 1

local NOISE_OPTIONS = { radius = "number", position = "vector?", source = "entity?", strength = "number?" }
local STIMULUS_OPTIONS = {
	sense = "text",
	position = "vector",
	strength = "number",
	up_to = "number?",
	source = "entity?",
	told_by = "entity?",
	time = "number?",
}

local function set_alertness(agent: Agent, alertness: Alertness)
	local memory = agent.memory
	local previous = memory.alertness
	memory.alertness = alertness
	if previous and previous ~= alertness then
		local event = { entity = agent, alertness = alertness, previous = previous, position = memory.last_known }
		agent.game:emit("alertness_changed", event)
	end
end

local function raise_alertness(agent: Agent)
	local memory = agent.memory
	if memory.suspicion >= 1 then
		set_alertness(agent, "alerted")
	elseif memory.alertness == "calm" and memory.suspicion > 0 and memory.suspicion >= param(agent, "suspicious_at") then
		set_alertness(agent, "suspicious")
	end
end

-- No stimulus lowers suspicion, and none draws an agent away from the target that it sees.
local function perceive(agent: Agent, stimulus: Stimulus)
	local memory, time = agent.memory, stimulus.time or agent.game.time
	local raised = math.min(memory.suspicion + stimulus.strength, stimulus.up_to or 1, 1)
	memory.suspicion = math.max(memory.suspicion, raised)
	local is_distraction = memory.target and stimulus.sense ~= "sight"
	-- Friends repeat what they were told, and the echo must not hide who sensed it first.
	local known: { time: number }? = memory.stimulus
	local is_news = not known or time > known.time or (time == known.time and not stimulus.told_by)
	if is_news and not is_distraction then
		memory.last_known = stimulus.position
		memory.stimulus = { sense = stimulus.sense, source = stimulus.source, told_by = stimulus.told_by, time = time }
	end
	raise_alertness(agent)
end

local function on_stimulus(agent: Agent, event: Stimulus)
	if event.sense ~= "hearing" or agent:distance_to(event.position) <= param(agent, "hearing") then
		perceive(agent, event)
	end
end

local function on_damage(agent: Agent, event: { attacker: Entity? })
	local attacker = event.attacker
	if attacker and attacker.team ~= agent.team then
		perceive(agent, { sense = "damage", position = attacker.position, strength = 1, source = attacker })
	end
end

-- Makes an agent calm, as if it had sensed nothing.
function senses.forget(agent: Agent)
	local memory = agent.memory
	memory.suspicion, memory.target, memory.last_known, memory.stimulus = 0, nil, nil, nil
	set_alertness(agent, "calm")
end

local function look(agent: Agent): boolean
	local memory, now = agent.memory, agent.game.time
	local seconds = now - (memory.looked_at or now - 1 / 60)
	local target: Entity? = memory.target
	if not memory.alertness then
		memory.suspicion, memory.alertness = memory.suspicion or 0, "calm"
	elseif memory.looked_at and seconds + 1e-3 < param(agent, "look_seconds") and (not target or target.valid) then
		return true
	end
	memory.looked_at = now

	local enemy, depth, reason = sight.find(agent, target)
	if enemy then
		local needed = if memory.alertness == "alerted" then 0 else param(agent, "notice_seconds")
		-- The gap is long after a player has had the agent, and the enemy was not in view for all of it.
		local strength = math.min(seconds, 1) / (needed * math.max(depth, QUICKEST))
		perceive(agent, { sense = "sight", position = enemy.position, strength = strength, source = enemy, time = now })
	elseif memory.suspicion > 0 then
		-- Another script may have written it.
		raise_alertness(agent)
		memory.suspicion = math.max(memory.suspicion - seconds / param(agent, "forget_seconds"), 0)
	elseif memory.last_known or memory.alertness ~= "calm" then
		senses.forget(agent)
	end
	memory.target = if memory.alertness == "alerted" then enemy else nil
	memory.unseen = reason
	return true
end

local function draw(agent: Agent): { Shape }?
	local memory = agent.memory
	if not memory.alertness then
		return nil
	end
	local color, words = senses.COLORS[memory.alertness], `{memory.alertness} {math.round(memory.suspicion * 100)}%`
	local shapes: { Shape } = {
		{ line = sight.outline(agent) :: any, color = color },
		{ ring = param(agent, "close_range"), position = agent.position, color = color, opacity = 0.5 },
		{ label = words, position = agent.center + (agent.center - agent.position) * 2.2, color = color },
	}
	local place, stimulus = memory.last_known, memory.stimulus
	if place and stimulus and not memory.target then
		local teller: Entity? = stimulus.told_by
		local how = if teller then `told by #{teller.id}` else stimulus.sense
		local age = string.format("last known: %s, %.1f s ago", how, agent.game.time - stimulus.time)
		table.insert(shapes, { ring = 0.7, fill = 0.3, position = place, color = color } :: Shape)
		table.insert(shapes, { label = age, position = place, color = color } :: Shape)
	end
	return shapes
end

-- Looks every `look_seconds` and listens all the time, while it runs its child again and again. It never ends,
-- so it belongs at the root.
function senses.watch(given: { name: string?, [number]: Node }): Node
	options.check("senses.watch", given, { name = "text?" }, "child")
	-- As a running action, looking would be what the inspector says that every agent is doing.
	local looking = bt.loop { bt.condition("look", look) }
	local feeling = bt.on { name = "feel", event = "damage", handler = on_damage, looking }
	return bt.parallel {
		name = given.name or "senses",
		draw = draw,
		bt.on { name = "listen", event = "base:stimulus", handler = on_stimulus, feeling },
		bt.loop { bt.succeed { given[1] } },
	}
end

-- Has one agent sense something, once the running script has returned. Any script of any pack may call it, so this is
-- also how to add a sense. It is the event `base:stimulus`, which a `before` handler can change or cancel.
function senses.stimulate(agent: Entity, stimulus: Stimulus)
	options.check("senses.stimulate", stimulus, STIMULUS_OPTIONS)
	local event: any = table.clone(stimulus)
	event.entity = agent
	agent.game:emit("stimulus", event)
end

local function broadcast(game: Game, center: vector, range: number, filter: Filter, sender: Entity?, stimulus: Stimulus)
	local event: any = stimulus
	for _, other in ipairs(game:near(center, range, filter)) do
		local agent = other.pilot or other
		-- In a battle most agents have a target, and would ignore it.
		local is_busy = agent.memory.alertness and agent.memory.target
		if agent ~= sender and not is_busy and agent.behavior then
			event.entity = agent
			game:emit("stimulus", event)
		end
	end
end

-- Makes a noise that is heard within `radius`, through walls too. With a `source` it is where that is unless `position`
-- says, and that one's friends ignore it.
function senses.noise(game: Game, given: { radius: number, position: vector?, source: Entity?, strength: number? })
	options.check("senses.noise", given, NOISE_OPTIONS)
	local source = given.source
	local position = given.position or (source and source.position)
	if not position then
		error("senses.noise needs a `position` or a `source`", 2)
	end
	broadcast(game, position, given.radius, { enemy_of = source and source.team }, source, {
		sense = "hearing",
		position = position,
		strength = given.strength or NOISE,
		up_to = NOISE_AT_MOST,
		source = source,
	})
end

-- Gives its team-mates within `shout_range` its suspicion and its last known position, wherever theirs is less or
-- older. Returns whether it had anything to tell.
function senses.tell(agent: Agent): boolean
	local memory, team = agent.memory, agent.team
	if not team or not memory.last_known then
		return false
	end
	local known = memory.stimulus or {}
	broadcast(agent.game, agent.center, param(agent, "shout_range"), { team = team }, agent, {
		sense = "friend",
		position = memory.last_known :: any,
		strength = 1,
		up_to = memory.suspicion,
		source = known.source,
		told_by = agent,
		time = known.time,
	})
	return true
end

local function memory_of(agent: Agent): any
	local memory = agent.memory
	if not memory.alertness then
		error("this leaf of `@base/senses` must be inside `senses.watch`, in a tree of the same pack", 0)
	end
	return memory
end

-- Succeeds while it sees an enemy and is sure of it. That enemy is `memory.target`.
function senses.sees_enemy(): Node
	return bt.condition("sees an enemy", function(agent: Agent): (boolean, string?)
		local memory = memory_of(agent)
		if memory.target then
			return true, nil
		end
		return false, memory.unseen or "an enemy is in view, but suspicion has not yet reached 1"
	end)
end

-- Succeeds from when suspicion reaches 1 until it is back at 0.
function senses.alerted(): Node
	return bt.condition("alerted", function(agent: Agent): (boolean, string?)
		if memory_of(agent).alertness == "alerted" then
			return true, nil
		end
		return false, "suspicion has not reached 1"
	end)
end

-- Succeeds from when suspicion reaches `suspicious_at` until it is back at 0, and so while it is alerted too.
function senses.suspicious(): Node
	return bt.condition("suspicious", function(agent: Agent): (boolean, string?)
		if memory_of(agent).alertness ~= "calm" then
			return true, nil
		end
		return false, "suspicion has not reached `suspicious_at`"
	end)
end

-- Calls `tell` at most once a second. It always succeeds at once, so it can stand before an attack in any sequence.
function senses.tell_friends(): Node
	return bt.action("tell friends", function(agent: Agent)
		local memory, now = memory_of(agent), agent.game.time
		if now >= (memory.told_at or -math.huge) + TELLING_SECONDS and senses.tell(agent) then
			memory.told_at = now
		end
	end)
end

-- Turns toward the last known position for as long as it is ticked.
function senses.stare(): Node
	return bt.action("stare", function(agent: Agent): (Status, string?)
		local place = memory_of(agent).last_known
		if not place then
			return bt.FAILURE, "it has no last known position"
		end
		agent:aim_at(place + agent.center - agent.position)
		return bt.RUNNING, nil
	end)
end

-- Walks to the last known position, which news may move on the way.
function senses.investigate(): Node
	return ai.walk_to("investigate", function(agent: Agent): vector?
		return memory_of(agent).last_known
	end)
end

-- Turns once round on the spot, in `seconds` (default 3).
function senses.look_around(seconds: options.Number?): Node
	options.check("senses.look_around", { seconds = seconds }, { seconds = "amount?" })
	return bt.action("look around", function(agent: Agent, state: any): Status
		local now = agent.game.time
		state.since, state.forward = state.since or now, state.forward or agent.forward
		local length = options.amount(agent, seconds, 3)
		if now - state.since >= length then
			return bt.SUCCESS
		end
		local angle = 2 * math.pi * (now - state.since) / length
		agent:aim_at(agent.center + places.turn(state.forward, agent.up, angle) * 10)
		return bt.RUNNING
	end)
end

-- A whole branch: for as long as it is suspicious, it investigates and looks around.
function senses.search(): Node
	return bt.reactive_sequence {
		name = "search",
		senses.suspicious(),
		bt.sequence { senses.investigate(), senses.look_around() },
	}
end

return senses
