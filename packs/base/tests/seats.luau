--!strict

local seats = require("@base/seats")

type Seat = { player: number?, is_out: boolean? }

test("a seat is found by a field, but never by one that it lacks", function()
	local all: { Seat } = { {}, { player = 2 } }
	assert(seats.find(all, "player", 2) == all[2], "their seat was not found")
	assert(seats.find(all, "player", 1) == nil, "a stranger has a seat")
	assert(seats.find(all, "player", nil) == nil, "nil found the AI's seat")
end)

test("the vacant seat is the first open one that the AI has", function()
	local all: { Seat } = { { player = 1 }, { is_out = true }, {} }
	local function is_open(seat: Seat): boolean
		return not seat.is_out
	end
	assert(seats.vacant(all) == all[2] and seats.vacant(all, is_open) == all[3], "it is another")
	all[3].player = 2
	assert(seats.vacant(all, is_open) == nil, "a full match has room")
end)

test("only a person who is in the match gets a body, and only a living one", function(t)
	local game = t:start("base:empty", { players = 2 })
	local body = game:spawn("character", "base:trooper")
	seats.control(game, {}, body)
	seats.control(game, { player = 3 }, body)
	assert(body.player == nil, "it was taken from the AI")
	seats.control(game, { player = 2 }, body)
	assert(game:controlled(2) == body and game:controlled(1) == nil, "the wrong person has it")
	body:remove()
	t:run { ticks = 1 }
	seats.control(game, { player = 2 }, body)
	assert(game:controlled(2) == nil, "they play the dead")
end)
