local room = require("../scripts/ui/room")
local state = require("@conquest/state")

test("in the room a person changes seat, and any seat's character and weapon can be chosen", function(t)
	local game = t:start("conquest:main", { seed = 1 })
	local seats, view = state.of(game).seats, { editing = 1 }
	room.click(game, 1, view, "sit", "2")
	room.click(game, 1, view, "character", "base:sniper")
	room.click(game, 1, view, "sit", "5")
	assert(seats[5].player == 1 and seats[5].character == "base:sniper", "the character did not come along")
	assert(not seats[2].player and not seats[2].character, "the old seat is not a random AI's again")
	room.click(game, 1, view, "watch", "")
	room.click(game, 1, view, "edit", "3")
	room.click(game, 1, view, "character", "base:heavy")
	room.click(game, 1, view, "weapon", "1")
	local weapon = state.of(game).weapons["base:heavy"]
	t:run { seconds = game.params.countdown_seconds + 0.1 }
	assert(seats[3].entity.definition == "base:heavy", "the seat has another character")
	assert(weapon ~= "base:chaingun" and seats[3].entity.weapon == weapon, "it has its old weapon")
	for _, seat in seats do
		assert(seat.entity.behavior == "conquest:player" and seat.ship.planet == seat.home.planet)
	end
end)
