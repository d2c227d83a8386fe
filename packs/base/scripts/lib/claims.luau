--!strict
-- Lets only so many agents do one thing, or stand in one spot, at a time. Other engines call these attack tokens.
--
--     claims.hold { key = "melee", of = "target", limit = 2, ai.attack() }
--
-- The claims on a key are the list `game.memory.claims[key]`, so each pack has its own.

local options = require("./options")
local places = require("./places")

local claims = {}

export type Claim = { holder: Entity, of: (Entity | vector)?, since: number }
-- Claims `of` different entities, or of points more than `radius` apart, do not count against each other's `limit`.
export type Terms = { of: (Entity | vector)?, limit: number?, radius: number? }
export type Hold = {
	key: string | (agent: Agent) -> string,
	of: options.Place?,
	limit: options.Number?,
	radius: options.Number?,
	name: string?,
	[number]: Node,
}

local LIMIT, RADIUS = 1, 1.5
local NO_TERMS: Terms = {}
local NO_CLAIMS: { Claim } = {}
-- A save may be loaded under a tree that has lost its `hold`, and then no code is left to free the claim. So a node's
-- claim lapses once it has gone without a think for this many seconds, and also for this many thinks, since a pack that
-- is over its budget may think a sixteenth as often.
local LEASE_SECONDS, LEASE_THINKS = 5, 20

-- When each node's claim lapses. It is kept apart, so that the claims in memory change only when they change hands.
local leases: { [Claim]: number? } = {}

local function lease_of(agent: Agent): number
	return math.max(LEASE_SECONDS, LEASE_THINKS / content.get("behavior", agent.behavior :: string).think_rate)
end

local function list_of(game: Game, key: string): { Claim }
	if type(key) ~= "string" then
		error(`a claim's key must be a string, not {options.type_of(key)}; give an entity or a point as \`of\``, 0)
	end
	local all = game.memory.claims
	return all and all[key] or NO_CLAIMS
end

local function is_live(claim: Claim, now: number): boolean
	return now <= (leases[claim] or now) and claim.holder.valid
end

-- Takes out the claims on a key that `is_over` accepts.
local function drop(game: Game, key: string, is_over: (claim: Claim) -> boolean)
	local list = list_of(game, key)
	for index = #list, 1, -1 do
		if is_over(list[index]) then
			leases[list[index]] = nil
			table.remove(list, index)
		end
	end
	if #list == 0 and list ~= NO_CLAIMS then
		game.memory.claims[key] = nil
	end
end

local function add(agent: Entity, key: string, terms: Terms): Claim
	local game = agent.game
	local claim: Claim = { holder = agent, of = terms.of, since = game.time }
	drop(game, key, function(old)
		return not is_live(old, claim.since)
	end)
	local all = game.memory.claims or {}
	game.memory.claims, all[key] = all, all[key] or {}
	table.insert(all[key], claim)
	return claim
end

-- Who holds a key, the earliest first. With no `of`, that is whoever holds it of anything. It only reads.
function claims.holders(game: Game, key: string, terms: Terms?): { Entity }
	local holders, now = {}, game.time
	local of: any, radius = terms and terms.of, terms and terms.radius or RADIUS
	local is_spot = type(of) == "vector"
	for _, claim in ipairs(list_of(game, key)) do
		local other: any = claim.of
		local is_near = is_spot and type(other) == "vector" and vector.magnitude(other - of) <= radius
		if (other == of or is_near or not of) and is_live(claim, now) and not table.find(holders, claim.holder) then
			table.insert(holders, claim.holder)
		end
	end
	return holders
end

-- Whether the agent holds a key or could take it, and if not, why. It only reads.
function claims.is_free(agent: Entity, key: string, terms: Terms?): (boolean, string?)
	local holders, limit = claims.holders(agent.game, key, terms), terms and terms.limit or LIMIT
	if #holders + 1 <= limit or table.find(holders, agent) then
		return true, nil
	end
	local ids = {}
	for index, holder in ipairs(holders) do
		ids[index] = `#{holder.id}`
	end
	return false, `"{key}" is held by {if #ids > 0 then table.concat(ids, ", ") else "nobody"}, and the limit is {limit}`
end

-- Gives up what `take` took.
function claims.release(agent: Entity, key: string)
	drop(agent.game, key, function(claim)
		return claim.holder == agent and not leases[claim]
	end)
end

-- Takes a key, in place of what the agent last took of it, until `release` or death. In a tree, `hold` cannot leak.
function claims.take(agent: Entity, key: string, terms: Terms?): (boolean, string?)
	options.check("claims.take", terms or NO_TERMS, { of = "point?", limit = "number?", radius = "number?" })
	local is_free, reason = claims.is_free(agent, key, terms)
	if is_free then
		claims.release(agent, key)
		add(agent, key, terms or NO_TERMS)
	end
	return is_free, reason
end

-- Each run has a claim of its own, because a reactive selector starts one branch before it halts another.
local function finish(agent: Agent, state: any)
	local held: Claim? = state.claim
	if held then
		drop(agent.game, state.key, function(claim)
			return claim == held
		end)
		state.claim = nil
	end
end

local function draw(agent: Agent, state: any): { Shape }?
	local claim: Claim? = state and state.claim
	if not claim then
		return nil
	end
	local place, color = places.of(claim.of or agent), "#c792ff"
	return {
		{ ring = state.radius, position = place, color = color },
		{ label = `holds {state.key}`, position = place, color = color },
	}
end

-- Runs its child while the agent holds a key, and frees that however the child ends. It fails if `limit` others hold
-- the key. When `key` or `of` changes, the claim moves there if there is room, and otherwise the node fails.
function claims.hold(given: Hold): Node
	local known = { key = "key", of = "place?", limit = "amount?", radius = "amount?", name = "text?" }
	options.check("claims.hold", given, known, "child")
	local named = given.key

	local function tick(agent: Agent, state: any): (Status, string?)
		local key, of, missing = if type(named) == "string" then named else named(agent), nil, nil
		if given.of then
			of, missing = options.place(agent, given.of)
		end
		if missing then
			return bt.FAILURE, missing
		end
		local claim: Claim? = state.claim
		if not (claim and leases[claim] and state.key == key and claim.of == of) then
			finish(agent, state)
			local limit, radius = options.amount(agent, given.limit, LIMIT), options.amount(agent, given.radius, RADIUS)
			local terms: Terms = { of = of, limit = limit, radius = radius }
			local is_free, reason = claims.is_free(agent, key, terms)
			if not is_free then
				return bt.FAILURE, reason
			end
			state.claim, state.key, state.radius, state.lease = add(agent, key, terms), key, radius, lease_of(agent)
		end
		leases[state.claim] = agent.game.time + state.lease
		return bt.RUNNING, nil
	end

	local word = if type(named) == "string" then named else "a key"
	return bt.parallel {
		name = given.name or `hold {word}`,
		success = 1,
		bt.action(`claim {word}`, { tick = tick, finish = finish, draw = draw }),
		given[1],
	}
end

return claims
