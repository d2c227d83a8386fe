--!strict
-- Keeps the squads, their ships and the players alive. Anything tagged "sandbox", in any pack, joins the squads.

local places = require("@base/places")
local scenery = require("./scenery")
local slots = require("./slots")

local forces = {}

-- How often a soldier is issued a weapon tagged "sandbox" in place of its own.
local ISSUE_CHANCE = 0.35
local CAMP_RADIUS = 7
-- Ships arrive this high above their camp, and take this many times as long as soldiers to be replaced.
local SHIP_HEIGHT, SHIP_DELAY = 30, 4

local function pick(kind: string): string?
	local ids = content.list(kind, "sandbox")
	return if #ids > 0 then ids[math.random(#ids)] else nil
end

-- Spawns facing the middle of the field.
local function deploy(game: Game, home: Entity, kind: string, id: string, team: string?, position: vector): Entity
	return game:spawn(kind, id, { team = team, position = position, forward = scenery.midfield(game, home) - position })
end

-- A point beside a camp: `ahead` meters toward the field, and `aside` meters to the right.
local function by_camp(game: Game, home: Entity, team: string, ahead: number, aside: number): vector
	local camp = scenery.camp(game, home, team)
	local forward = places.direction(scenery.midfield(game, home) - camp)
	local right = vector.cross(forward, places.direction(camp - home.position))
	return home:surface(camp + forward * ahead + right * aside - home.position)
end

local function reinforce_team(game: Game, home: Entity, team: string)
	local delay = game.params.respawn_seconds
	for index = 1, game.choices.squad do
		slots.keep(game, `{team} soldier {index}`, delay, function(): Entity?
			local character, weapon = pick("character"), pick("weapon")
			if not character then
				return nil
			end
			local position = places.near(home, scenery.camp(game, home, team), CAMP_RADIUS)
			local soldier = deploy(game, home, "character", character, team, position)
			if weapon and math.random() < ISSUE_CHANCE then
				soldier:equip(weapon)
			end
			return soldier
		end)
	end
	for index = 1, game.params.ships_in_the_air do
		slots.keep(game, `{team} ship {index}`, delay * SHIP_DELAY, function(): Entity?
			local position = home:surface(places.vector(game.params.camps[team]), SHIP_HEIGHT + index * 5)
			return game:spawn("vehicle", game.params.ship, { team = team, position = position, behavior = "pilot" })
		end)
	end
end

local function reinforce_player(game: Game, home: Entity, player: number)
	local team, delay = game.params.player_team, game.params.respawn_seconds
	local _, seconds = slots.keep(game, `player {player}`, delay, function(): Entity?
		local position = by_camp(game, home, team, 3, 1 + player * 2)
		local character = deploy(game, home, "character", game.choices.character, team, position)
		game:control(player, character)
		return character
	end)
	local countdown: Widget = {
		key = "sandbox-respawn",
		args = { seconds = math.ceil(seconds) },
		anchor = "center",
		scale = 2,
	}
	game:hud("respawn", if seconds > 0 then countdown else nil, player)

	-- A parked ship belongs to no team, so nobody shoots at it and anybody may take it.
	slots.keep(game, `ship of player {player}`, delay, function(): Entity?
		return deploy(game, home, "vehicle", game.params.ship, nil, by_camp(game, home, team, 7, 2 + player * 7))
	end)
end

-- Replaces whoever has been dead for long enough.
function forces.reinforce(game: Game, home: Entity)
	for team in game.params.camps do
		reinforce_team(game, home, team)
	end
	for _, player in game:players() do
		reinforce_player(game, home, player)
	end
end

return forces
