--!strict
-- An errand is a task and a planet. These leaves ask how the one in hand is going; `plans` chooses the next.

local ranks = require("../rules/ranks")
local state = require("./state")

type Errand = state.Errand
type Seat = state.Seat

local errands = {}

function errands.seat(agent: Agent): Seat
	return agent.memory.seat
end

-- The errand in hand. Use it only below `still_stands`.
function errands.current(agent: Agent): Errand
	return agent.memory.seat.errand
end

-- The lower of its own health and its ship's, from 0 to 1.
local function fitness(agent: Agent): number
	local ship = state.living(errands.seat(agent).ship)
	return math.min(agent.health / agent.max_health, if ship then ship.health / ship.max_health else 1)
end

local function task_of(agent: Agent): string?
	local errand = errands.seat(agent).errand
	return if errand then errand.task else nil
end

-- For each task, whether there is still something to do.
local IS_OPEN: { [string]: (agent: Agent, site: state.Site) -> boolean } = {
	colonise = function(agent, site)
		return site.owner ~= agent.team
	end,
	bombard = function(_, site)
		return site.is_exposed
	end,
	defend = function(agent, site)
		return site.owner == agent.team and state.is_attacked(agent.game, site)
	end,
	intercept = function(agent, site)
		return state.living(site.bomber) ~= nil and state.is_attacked(agent.game, site)
	end,
	recover = function(agent, site)
		return site.owner == agent.team and fitness(agent) < 0.95
	end,
	garrison = function(agent, site)
		return site.owner == agent.team
	end,
}

-- Fails, and drops the errand, once it is done, or is old enough to be thought over.
function errands.still_stands(): Node
	return bt.condition("errand stands", function(agent: Agent): boolean
		local seat = errands.seat(agent)
		local errand = seat.errand
		if not errand then
			return false
		end
		local is_committed = errand.task == "recover" or (errand.task == "colonise" and seat.site == errand.site)
		local is_stale = not is_committed and agent.game.time - errand.since > agent.params.rethink_seconds
		if is_stale or not errand.site.planet.valid or not IS_OPEN[errand.task](agent, errand.site) then
			seat.errand = nil
		end
		return seat.errand ~= nil
	end)
end

function errands.is(task: string): Node
	return bt.condition(`errand is to {task}`, function(agent: Agent): boolean
		return task_of(agent) == task
	end)
end

-- Succeeds when it is time to fall back, and it is not doing so already.
function errands.badly_hurt(): Node
	return bt.condition("badly hurt", function(agent: Agent): boolean
		return task_of(agent) ~= "recover" and fitness(agent) < agent.params.retreat_below
	end)
end

-- It does not drop a planet that it has landed on, or another emergency.
function errands.free_to_help(): Node
	return bt.condition("free to help", function(agent: Agent): boolean
		local seat, task = errands.seat(agent), task_of(agent)
		local has_landed = task == "colonise" and seat.site == errands.current(agent).site
		return not has_landed and task ~= "recover" and task ~= "defend" and task ~= "intercept"
	end)
end

-- On the way to safety it does not stop to fight.
function errands.willing_to_fight(): Node
	return bt.condition("not retreating", function(agent: Agent): boolean
		return task_of(agent) ~= "recover" or errands.seat(agent).site == errands.current(agent).site
	end)
end

function errands.boost_is_worth_it(): Node
	return bt.condition("boost full, and an enemy in view", function(agent: Agent): boolean
		return ranks.can_boost(errands.seat(agent)) and state.living(agent.memory.target) ~= nil
	end)
end

function errands.fire_boost(): Node
	return bt.action("fire boost", function(agent: Agent): boolean
		return ranks.fire_boost(agent.game, errands.seat(agent))
	end)
end

return errands
