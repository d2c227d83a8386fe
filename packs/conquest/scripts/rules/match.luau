--!strict
-- The course of a match: the room, the countdown, play, and the result.

local cast = require("./cast")
local guards = require("./guards")
local map = require("./map")
local ranks = require("./ranks")
local seats = require("./seats")
local state = require("@conquest/state")
local zones = require("./zones")

type Site = state.Site

local match = {}

-- Each planet and each seat is updated once in this many ticks. They take turns, so the work is even.
local PERIOD = 15
local PERIOD_SECONDS = PERIOD / 60
local FATAL = 1e9

function match.set_up(game: Game)
	local memory = state.of(game)
	memory.phase, memory.deadline = "room", 0
	memory.teams, memory.sites, memory.seats, memory.weapons = {}, {}, {}, {}
	cast.read_lobby(game)
	local homes = map.build(game)
	for _, team in state.TEAMS do
		memory.teams[team] = { stock = {}, gathered = 0 }
		for place, home in homes[team] do
			seats.add(game, team, place, home)
		end
	end
end

function match.count_down(game: Game)
	local memory = state.of(game)
	memory.phase, memory.deadline = "countdown", game.time + game.params.countdown_seconds
end

-- With nobody in the room, the lobby's character takes the first seat of each team, which favours neither.
function match.start_unattended(game: Game)
	for _, seat in state.of(game).seats do
		seat.character = if seat.place == 1 then game.choices.character else nil
	end
	match.count_down(game)
end

local function begin(game: Game)
	local memory = state.of(game)
	memory.phase, memory.deadline = "playing", game.time + game.choices.minutes * 60
	for _, seat in memory.seats do
		seats.spawn(game, seat)
	end
	game:music(game.params.battle_music)
	game:sound("base:start")
end

local function decide(game: Game, winner: string, how: "conquest" | "clock")
	local memory = state.of(game)
	if memory.phase == "playing" then
		memory.phase, memory.deadline = "over", game.time + game.params.closing_seconds
		memory.winner, memory.won_by = winner, how
		game:count(`won by {how}`)
		game:emit("decided", { team = winner, by = how })
	end
end

-- The team that has gathered more. Between equals, it is the one that has died less.
local function leader(game: Game): string
	local memory, first, second = state.of(game), state.TEAMS[1], state.TEAMS[2]
	local lead = memory.teams[first].gathered - memory.teams[second].gathered
	if lead == 0 then
		for _, seat in memory.seats do
			lead += if seat.team == first then -seat.deaths else seat.deaths
		end
	end
	return if lead >= 0 then first else second
end

local function play(game: Game)
	local memory, turn = state.of(game), game.tick % PERIOD + 1
	for index = turn, #memory.seats, PERIOD do
		seats.update(game, memory.seats[index], PERIOD_SECONDS)
	end
	for index = turn, #memory.sites, PERIOD do
		if memory.sites[index].planet.valid then
			zones.update(game, memory.sites[index], PERIOD_SECONDS)
		end
	end
end

function match.tick(game: Game)
	local memory = state.of(game)
	local phase, is_due = memory.phase, game.time >= memory.deadline
	if phase == "countdown" and is_due then
		begin(game)
	elseif phase == "playing" and is_due then
		decide(game, leader(game), "clock")
	elseif phase == "playing" then
		play(game)
	elseif phase == "over" and is_due then
		game:finish { winner = memory.winner }
	end
end

-- Whether a planet takes this hit. Only a home does, from the enemy, once its owner has died often enough.
function match.can_hurt(game: Game, site: Site, team: string?, attacker: Entity?): boolean
	if not site.is_exposed or team == site.owner then
		return false
	end
	site.bomber = attacker
	zones.raise_alarm(game, site)
	return true
end

-- A home has been destroyed, and takes whatever stood on it along.
local function lose_home(game: Game, site: Site, attacker: Entity?)
	local team = site.half
	site.owner, site.is_exposed, site.attacked_at = nil, false, nil
	for _, force in site.forces do
		force.players, force.guards, force.power = 0, 0, 0
	end
	for _, marker in site.markers do
		marker:remove()
	end
	for _, victim in game:near(site.center, site.radius * 1.25) do
		victim:damage(FATAL, attacker)
	end
	game:emit("destroyed", { planet = site.planet, team = team })
	for _, seat in state.of(game).seats do
		if seat.team == team and seat.home.planet.valid then
			return
		end
	end
	decide(game, state.enemy_of(team), "conquest")
end

function match.count_death(game: Game, victim: Entity, killer: Entity?)
	local site: Site? = victim.memory.site
	if site then
		lose_home(game, site, killer)
		return
	end
	local seat, victor = state.seat_of(game, victim), state.seat_of(game, killer)
	local deed = if seat then "player" elseif guards.strike_off(victim) then "guard" else nil
	if seat then
		seats.die(game, seat)
	end
	if deed and victor and victor.team ~= victim.team then
		ranks.reward(game, victor, deed)
	end
end

return match
