--!strict
-- Founding empires and colonies, and one second in the life of an empire.

local economy = require("./economy")
local fleet = require("./fleet")
local research = require("./research")
local rules = require("./rules")
local state = require("./state")

type Colony = state.Colony
type Empire = state.Empire
type Rules = rules.Rules

local empires = {}

-- Empires start in this band between the galaxy's center and its rim, with at least so many stars in range.
local HOME_BAND, FEWEST_NEIGHBOURS = { 0.4, 0.8 }, 20
local HOME_TRIES = 400
-- A moon has this fraction of a planet's slots.
local MOON_ROOM = 0.6

function empires.slots(game: Game, spot: Spot, body: Body): number
	return math.round(game.params.slots * body.size * (if spot.moon then MOON_ROOM else 1))
end

-- A colony keeps the name and deposits that it was founded with, whatever a mod later does to the galaxy.
function empires.found_colony(game: Game, empire: Empire, spot: Spot, body: Body): Colony
	local hub = game.params.hub
	local colony: Colony = {
		spot = spot,
		name = body.name,
		position = game:star(spot.star).position,
		slots = empires.slots(game, spot, body),
		deposits = table.clone(body.deposits),
		plots = {},
		expeditions = {},
		stock = {},
		policy = {},
		inbound = {},
		next_freighter = 0,
		made = {},
		used = {},
		owed = {},
		appetite = {},
		supply = { power = hub.power, workers = hub.workers, storage = hub.storage, freight = 0 },
		demand = { power = 0, workers = 0 },
	}
	table.insert(empire.colonies, colony)
	empire.surveyed[spot.star], state.of(game).claims[state.key(spot)] = true, empire.team
	return colony
end

-- What a colony is given at its founding. `recipes` and `buildings` are whole ids, and stand finished.
export type Endowment = {
	slots: number?,
	deposits: { [string]: number }?,
	stock: { [string]: number }?,
	recipes: { string }?,
	buildings: { string }?,
}

function empires.endow(colony: Colony, with: Endowment)
	colony.slots, colony.deposits = with.slots or colony.slots, table.clone(with.deposits or colony.deposits)
	colony.stock = rules.amounts(with.stock or {})
	for _, id in with.recipes or {} do
		colony.plots[#colony.plots + 1] = { building = content.get("recipe", id).building, recipe = id, pace = 1 }
	end
	for _, id in with.buildings or {} do
		colony.plots[#colony.plots + 1] = { building = id, pace = 1 }
	end
end

local function has_room(game: Game, star: number): boolean
	return #game:system(star).planets > 0 and not state.of(game).claims[state.key({ star = star, planet = 1 })]
end

-- The first empire starts anywhere pleasant, and each other about `params.apart` from it.
local function choose_home(game: Game): number?
	local first: Empire? = state.of(game).empires[1]
	local nearby = if first then game:stars_near(first.colonies[1].position, game.params.apart, 5000) else {}
	local stars, fallback = content.get("galaxy", game.galaxy :: string).stars, nil
	for try = 1, if stars > 0 then HOME_TRIES else 0 do
		local star = nearby[#nearby + 1 - try] or math.random(stars) - 1
		if has_room(game, star) then
			local w = game:star(star).w
			local is_in_band = first ~= nil or (w >= HOME_BAND[1] and w <= HOME_BAND[2])
			if is_in_band and #game:stars_near(star, game.params.range, FEWEST_NEIGHBOURS) == FEWEST_NEIGHBOURS then
				return star
			end
			fallback = fallback or star
		end
	end
	return fallback
end

function empires.found(game: Game, team: string, player: number?): Empire
	local star = assert(choose_home(game), "this galaxy has no planet to start on")
	local empire: Empire =
		{ team = team, player = player, colonies = {}, ships = {}, surveyed = {}, known = {}, studied = {} }
	local home = empires.found_colony(game, empire, { star = star, planet = 1 }, game:system(star).planets[1])
	empires.endow(home, game.params.home)
	table.insert(state.of(game).empires, empire)
	return empire
end

local function announce(game: Game, empire: Empire, what: string, details: any)
	details.team = empire.team
	game:emit(`frontier:{what}`, details)
end

local function build_expeditions(game: Game, all: Rules, empire: Empire, colony: Colony)
	local ship, expedition = game.params.colony_ship, colony.expeditions[1]
	if not expedition or economy.pay(colony, rules.amounts(ship.cost), expedition.paid) then
		return
	end
	expedition.worked += 1
	if expedition.worked >= ship.seconds then
		table.remove(colony.expeditions, 1)
		fleet.launch(game, all, empire, "settle", colony, expedition.to, rules.amounts(ship.brings))
	end
end

local function arrive(game: Game, empire: Empire, ship: state.Ship)
	local body = if ship.errand == "settle" then state.body(game, ship.to) else nil
	if ship.colony then
		rules.add(ship.colony.stock, ship.cargo)
		rules.add(ship.colony.inbound, ship.cargo, -1)
	elseif ship.errand == "survey" then
		empire.surveyed[ship.to.star] = true
		announce(game, empire, "surveyed", { star = ship.to.star })
	elseif body then
		empires.found_colony(game, empire, ship.to, body).stock = ship.cargo
		announce(game, empire, "settled", { spot = ship.to, name = body.name })
	else
		-- A mod has taken the planet away while the ship was flying.
		state.of(game).claims[state.key(ship.to)] = nil
		rules.add(empire.colonies[1].stock, rules.amounts(game.params.colony_ship.cost))
	end
end

function empires.advance(game: Game, all: Rules, empire: Empire)
	for _, ship in fleet.arrivals(game, empire) do
		arrive(game, empire, ship)
	end
	local pace, owed = 1 + research.bonus(all, empire, "pace"), {}
	for _, colony in empire.colonies do
		rules.add(owed, colony.owed)
	end
	for _, colony in empire.colonies do
		for _, building in economy.advance(game, all, colony, pace, owed) do
			announce(game, empire, "built", { building = building.id, wins = building.wins })
		end
		build_expeditions(game, all, empire, colony)
	end
	local learnt = research.advance(all, empire)
	if learnt then
		announce(game, empire, "researched", { technology = learnt })
	end
	fleet.dispatch(game, all, empire)
end

return empires
