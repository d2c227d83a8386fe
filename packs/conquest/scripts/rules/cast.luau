--!strict
-- Which characters and weapons are on offer, and who carries what. Those of any pack will do.

local state = require("@conquest/state")

local cast = {}

local function hurts_people(weapon: string?): boolean
	local definition = if weapon then content.get("weapon", weapon) else nil
	return definition ~= nil and table.find(definition.hurts, "character") ~= nil
end

-- Takes the lobby's choice of weapon for each character.
function cast.read_lobby(game: Game)
	for choice, character in game.params.armed_by do
		state.of(game).weapons[character] = game.choices[choice]
	end
end

-- The next weapon that is for use in the hand, going forward (1) or back (-1) through all that there are.
function cast.weapon_beside(weapon: string, by: number): string
	local ids = content.list("weapon")
	local place = table.find(ids, weapon) or 0
	for step = 1, #ids do
		local id = ids[(place + step * by - 1) % #ids + 1]
		if hurts_people(id) and not table.find(content.get("weapon", id).tags, "ship") then
			return id
		end
	end
	return weapon
end

-- The weapon chosen for a character, or else its own, or else the spare.
function cast.weapon_of(game: Game, character: string): string
	local chosen, own = state.of(game).weapons[character], content.get("character", character).weapons[1]
	return if hurts_people(chosen) then chosen elseif hurts_people(own) then own else game.params.players.spare_weapon
end

function cast.random_character(game: Game): string
	local ids = {}
	for _, tag in game.params.players.drawn_from do
		for _, id in content.list("character", tag) do
			if not table.find(ids, id) then
				table.insert(ids, id)
			end
		end
	end
	return ids[math.random(#ids)]
end

-- Spawns a character, with its weapon in hand.
function cast.spawn(game: Game, character: string, options: SpawnOptions): Entity
	local entity, weapon = game:spawn("character", character, options), cast.weapon_of(game, character)
	if entity.weapon ~= weapon then
		entity:equip(weapon)
	end
	game:effect("arrival", entity.center, { team = entity.team })
	return entity
end

return cast
