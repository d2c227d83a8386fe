--!strict
-- A player's leaves on foot.

local ai = require("@base/ai")
local combat = require("./combat")
local duty = require("./duty")
local errands = require("./errands")
local state = require("./state")
local travel = require("@base/travel")

local ground = {}

-- It keeps this near to the middle of a zone, well inside the edge.
local NEAR_BEACON = 4.5

function ground.on_foot(): Node
	return bt.condition("on foot", function(agent: Agent): boolean
		return agent.vehicle == nil
	end)
end

-- Succeeds on the errand's planet, if the errand is one for the ground.
function ground.has_arrived(): Node
	return bt.condition("on the errand's planet", function(agent: Agent): boolean
		local errand = errands.current(agent)
		return errand.task ~= "bombard" and errand.task ~= "intercept" and agent.planet == errand.site.planet
	end)
end

function ground.walk_to_zone(): Node
	return ai.walk_to("walk to the zone", function(agent: Agent): vector?
		return errands.current(agent).site.zone
	end, NEAR_BEACON)
end

-- Moves about inside the zone for as long as it is ticked.
function ground.stay(name: string): Node
	return bt.action(name, function(agent: Agent, run: any): Status
		duty.amble(agent, run, errands.current(agent).site.zone, NEAR_BEACON)
		return bt.RUNNING
	end)
end

-- Walks to its ship, shooting at whoever it sees on the way, and boards. With no ship, it waits for the new one.
function ground.walk_to_ship(): Node
	return bt.action("walk to the ship", function(agent: Agent, journey: any): Status
		local ship, enemy = state.living(errands.seat(agent).ship), combat.visible_enemy(agent)
		if enemy then
			combat.shoot(agent, enemy, agent:distance_to(enemy))
		end
		if not ship or ship.planet ~= agent.planet then
			return bt.RUNNING
		elseif agent:board(ship) then
			return bt.SUCCESS
		elseif travel.walk(agent, journey, ship.position, ship.radius) ~= bt.RUNNING then
			agent:move_to(ship)
		end
		return bt.RUNNING
	end)
end

return ground
