--!strict
-- Probes, colony ships and freighters. A ship is only a departure and an arrival; the maps draw it on its way.

local research = require("./research")
local rules = require("./rules")
local state = require("./state")

type Amounts = rules.Amounts
type Colony = state.Colony
type Empire = state.Empire
type Rules = rules.Rules

local fleet = {}

-- Even a hop to the next planet takes this long.
local SHORTEST_TRIP = 4
-- A colony asks for enough to keep its recipes going for this many seconds.
local LARDER_SECONDS = 60
-- A freighter does not leave with less, unless a site is waiting for it.
local SMALLEST_LOAD = 10

local SHAPES = { survey = "dot", settle = "diamond", freight = "arrow" }

function fleet.range(game: Game, all: Rules, empire: Empire): number
	return game.params.range + research.bonus(all, empire, "range")
end

-- How many more probes can be sent now.
function fleet.idle_probes(game: Game, all: Rules, empire: Empire): number
	local idle = game.params.probes + research.bonus(all, empire, "probes")
	for _, ship in empire.ships do
		idle -= if ship.errand == "survey" then 1 else 0
	end
	return idle
end

-- The empire's colony that is nearest to a star, and how far that is.
function fleet.nearest_colony(game: Game, empire: Empire, star: number): (Colony, number)
	local position, nearest, least = game:star(star).position, empire.colonies[1], math.huge
	for _, colony in empire.colonies do
		local distance = vector.magnitude(colony.position - position)
		if distance < least then
			nearest, least = colony, distance
		end
	end
	return nearest, least
end

-- The ship, if any, that is on this errand to a star.
function fleet.bound_for(empire: Empire, errand: string, star: number): state.Ship?
	for _, ship in empire.ships do
		if ship.errand == errand and ship.to.star == star then
			return ship
		end
	end
	return nil
end

function fleet.trip_seconds(game: Game, all: Rules, empire: Empire, distance: number): number
	return math.max(SHORTEST_TRIP, distance / (game.params.speed + research.bonus(all, empire, "speed")))
end

function fleet.launch(
	game: Game,
	all: Rules,
	empire: Empire,
	errand: any,
	from: Colony,
	to: Spot,
	cargo: Amounts
): state.Ship
	local memory = state.of(game)
	local seconds = fleet.trip_seconds(game, all, empire, vector.magnitude(game:star(to.star).position - from.position))
	memory.last_ship += 1
	local ship: state.Ship = {
		serial = memory.last_ship,
		errand = errand,
		from = from.spot,
		to = to,
		departs = game.time,
		arrives = game.time + seconds,
		cargo = cargo,
	}
	table.insert(empire.ships, ship)

	local is_local = to.star == from.spot.star
	local load = next(cargo)
	if empire.player then
		game:mark(`ship {ship.serial}`, {
			at = if is_local then from.spot else { star = from.spot.star },
			to = if is_local then to else { star = to.star },
			departs = ship.departs,
			arrives = ship.arrives,
			shape = SHAPES[errand],
			color = if errand == "freight" and load then content.get("resource", load).color else "#ffffff",
		}, empire.player)
	end
	return ship
end

-- Takes the ships that have arrived off the list, and returns them.
function fleet.arrivals(game: Game, empire: Empire): { state.Ship }
	local arrived, flying = {}, {}
	for _, ship in empire.ships do
		table.insert(if ship.arrives <= game.time then arrived else flying, ship)
		if ship.arrives <= game.time and empire.player then
			game:mark(`ship {ship.serial}`, nil, empire.player)
		end
	end
	empire.ships = flying
	return arrived
end

local function larder(colony: Colony, id: string): number
	local shortfall = (colony.appetite[id] or 0) - (colony.made[id] or 0)
	return math.clamp(shortfall * LARDER_SECONDS, 0, colony.supply.storage)
end

-- What a colony would like to be sent: for its sites, its recipes and its standing orders.
local function wishes(colony: Colony): Amounts
	local wanted = table.clone(colony.owed)
	for id in colony.appetite do
		wanted[id] = (wanted[id] or 0) + larder(colony, id)
	end
	for id, policy in colony.policy do
		wanted[id] = if policy == "import" then (colony.owed[id] or 0) + colony.supply.storage else wanted[id]
	end
	for id, amount in wanted do
		local left = amount - (colony.stock[id] or 0) - (colony.inbound[id] or 0)
		wanted[id] = if left > 1e-6 then left else nil :: any
	end
	return wanted
end

-- How much of a resource a colony can spare. A site may have even what is in the larder.
type Surplus = { id: string, for_sites: number, for_recipes: number }

local function surpluses(all: Rules, colony: Colony): { Surplus }
	local found = {}
	for id, amount in colony.stock do
		if amount > 0 and all.has[id] and not colony.policy[id] and not colony.owed[id] then
			table.insert(found, { id = id, for_sites = amount, for_recipes = amount - larder(colony, id) })
		end
	end
	return found
end

-- How much good a freighter with this much `room` would do at `to`. Its load is written into `cargo`, if that is given.
local function offer(spare: { Surplus }, room: number, to: Colony, wanted: Amounts, cargo: Amounts?): number
	local worth = 0
	-- This runs for every pair of colonies, and a counted loop is the quickest kind.
	for index = 1, #spare do
		local surplus = spare[index]
		local is_for_site = to.owed[surplus.id] ~= nil
		local available = if is_for_site then surplus.for_sites else surplus.for_recipes
		local load = math.min(wanted[surplus.id] or 0, room, available)
		if load >= SMALLEST_LOAD or (is_for_site and load > 0) then
			room -= load
			worth += load * (if is_for_site then 4 else 1)
			if cargo then
				cargo[surplus.id] = load
			end
		end
	end
	return worth
end

local function send_freighter(game: Game, all: Rules, empire: Empire, from: Colony, wanted: { Amounts })
	local spare, room, range = surpluses(all, from), from.supply.freight, game.params.range
	local best, best_worth = 0, 0
	for index, to in if #spare > 0 then empire.colonies else {} do
		local worth = if to == from then 0 else offer(spare, room, to, wanted[index])
		worth /= 1 + vector.magnitude(to.position - from.position) / range
		if worth > best_worth then
			best, best_worth = index, worth
		end
	end
	local to: Colony? = empire.colonies[best]
	if to then
		local cargo = {}
		offer(spare, room, to, wanted[best], cargo)
		rules.add(from.stock, cargo, -1)
		rules.add(to.inbound, cargo)
		wanted[best] = wishes(to)
		fleet.launch(game, all, empire, "freight", from, to.spot, cargo).colony = to
	end
end

-- Each colony whose port is ready sends one freighter to wherever it can do most good.
function fleet.dispatch(game: Game, all: Rules, empire: Empire)
	local wanted = {}
	for index, colony in empire.colonies do
		wanted[index] = wishes(colony)
	end
	for _, colony in empire.colonies do
		if colony.supply.freight > 0 and colony.next_freighter <= game.time then
			colony.next_freighter = game.time + game.params.freight_seconds
			send_freighter(game, all, empire, colony, wanted)
		end
	end
end

return fleet
