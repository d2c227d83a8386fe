--!strict
-- Choosing an errand, and where to buy guards. The weights are `params.appeal`, in content/behaviors.toml.

local errands = require("./errands")
local guards = require("../rules/guards")
local state = require("./state")

type Site = state.Site

-- How much an agent would like a task on a planet, or nil if it cannot be done there.
export type Appeal = (agent: Agent, site: Site) -> number?

local plans = {}

-- Below the appeal of any attack, however hopeless, so that no match stalls.
local LAST_RESORT = -100

local function best_site(agent: Agent, appeal: Appeal): (Site?, number?)
	local best: Site?, highest: number? = nil, nil
	for _, site in ipairs(state.of(agent.game).sites) do
		local score = appeal(agent, site)
		if score and (not highest or score > highest) then
			best, highest = site, score
		end
	end
	return best, highest
end

local function take(agent: Agent, task: string, site: Site?): boolean
	if site then
		errands.seat(agent).errand = { task = task, site = site, since = agent.game.time }
	end
	return site ~= nil
end

-- How many team-mates are on a planet, or bound for it.
local function helpers(agent: Agent, site: Site): number
	local own, count = errands.seat(agent), 0
	for _, seat in ipairs(state.of(agent.game).seats) do
		local goal = if seat.errand then seat.errand.site else seat.site
		count += if seat ~= own and seat.team == own.team and goal == site then 1 else 0
	end
	return count
end

-- What every errand's appeal has in it: nearer is better, and a whim keeps the AI from being predictable.
local function convenience(agent: Agent, site: Site): number
	local weights = agent.params.appeal
	return agent:distance_to(site.center) * weights.distance + math.random() * weights.whim
end

function plans.appeal_of_colonising(agent: Agent, site: Site): number?
	local team, resource = errands.seat(agent).team, site.resource and content.get("mineral", site.resource)
	if not resource or site.owner == team then
		return nil
	end
	local weights, each = agent.params.appeal, agent.game.params.players.power
	local enemy, help = site.forces[state.enemy_of(team)].power, helpers(agent, site) * each
	return (if site.owner then weights.enemy_planet else weights.free_planet)
		+ resource.yield * weights.yield
		+ math.max(enemy - help - each, 0) * weights.outnumbered
		+ (if help > enemy then weights.crowded else 0)
		+ convenience(agent, site)
end

function plans.appeal_of_bombarding(agent: Agent, site: Site): number?
	if not site.is_exposed or site.owner == agent.team then
		return nil
	end
	local weights = agent.params.appeal
	return weights.exposed_home
		+ agent.game.time / 60 * weights.impatience
		+ (1 - state.wholeness(site.planet)) * weights.damage_done
		+ convenience(agent, site)
end

function plans.appeal_of_garrisoning(agent: Agent, site: Site): number?
	local team = errands.seat(agent).team
	return if site.owner == team and site.resource then LAST_RESORT - site.forces[team].power else nil
end

-- One choice for a utility selector: a task, on the planet where it has the most appeal.
function plans.option(task: string, appeal: Appeal): Node
	local key = `best_to_{task}`
	return bt.option {
		name = `plan to {task}`,
		score = function(agent: Agent): number?
			local site, score = best_site(agent, appeal)
			agent.memory[key] = if site then site.index else nil
			return score
		end,
		bt.action("set out", function(agent: Agent): boolean
			return take(agent, task, state.of(agent.game).sites[agent.memory[key]])
		end),
	}
end

local function appeal_of_shelter(agent: Agent, site: Site): number?
	local is_safe = site.owner == agent.team and not state.is_attacked(agent.game, site)
	return if is_safe then -agent:distance_to(site.center) else nil
end

-- Makes for the nearest quiet planet that the team holds, to mend there. Fails if there is none.
function plans.fall_back(): Node
	return bt.action("fall back", function(agent: Agent): boolean
		return take(agent, "recover", (best_site(agent, appeal_of_shelter)))
	end)
end

-- A home is worth any flight, and comes first. No more players go than the enemy has sent.
local function appeal_of_defending(agent: Agent, site: Site): number?
	local team = errands.seat(agent).team
	if site.owner ~= team or not state.is_attacked(agent.game, site) then
		return nil
	end
	local distance = agent:distance_to(site.center)
	local is_needed = helpers(agent, site) < math.max(site.forces[state.enemy_of(team)].players, 1)
	if not is_needed or (site.resource and distance > agent.params.answers_within) then
		return nil
	end
	return if site.resource then -distance else 1 / distance
end

-- Succeeds if one of the team's planets needs this player, and makes that the errand.
function plans.own_planet_attacked(): Node
	return bt.action("own planet attacked", function(agent: Agent): boolean
		local site = best_site(agent, appeal_of_defending)
		if not site then
			return false
		end
		local is_invaded = site.forces[state.enemy_of(errands.seat(agent).team)].players > 0
		if not is_invaded and not state.living(site.bomber) then
			return false
		end
		return take(agent, if is_invaded then "defend" else "intercept", site)
	end)
end

-- Guards are wanted where there are few, toward the enemy's side, and most of all under attack.
local function appeal_of_reinforcing(agent: Agent, site: Site): number?
	local team = errands.seat(agent).team
	if site.owner ~= team or not site.resource or site.forces[team].guards >= agent.game.params.guards.most then
		return nil
	end
	return -site.forces[team].guards
		+ (if site.half == team then 0 else 2)
		+ (if state.is_attacked(agent.game, site) then 4 else 0)
end

-- Spends the team's stock. Where a person is on the team, it leaves them the price of one guard of each sort.
function plans.buy_guards(): Node
	return bt.action("buy guards", function(agent: Agent)
		local game, team, kept = agent.game, errands.seat(agent).team, 0
		for _, seat in state.of(game).seats do
			kept = if seat.team == team and seat.player then 1 else kept
		end
		for resource, amount in state.of(game).teams[team].stock do
			local definition = content.get("mineral", resource)
			local can_pay = definition and amount >= definition.price * (1 + kept)
			local site = if can_pay then best_site(agent, appeal_of_reinforcing) else nil
			if site then
				guards.buy(game, team, site, resource)
			end
		end
	end)
end

return plans
