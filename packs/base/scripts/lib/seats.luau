--!strict
-- A seat is a place in a match that outlasts the bodies that fill it. The person who has it is its `player`, and with
-- none the AI plays. A game keeps a list of them in `game.memory`, with whatever other fields it needs.

local seats = {}

-- The first seat whose `field` is `value`, as in `seats.find(all, "ship", event.killer)`. A nil value finds none.
function seats.find<S>(all: { S }, field: string, value: unknown): S?
	for _, seat in ipairs(all) do
		if value ~= nil and (seat :: any)[field] == value then
			return seat
		end
	end
	return nil
end

-- The first seat that the AI has, of those that `is_open` accepts if it is given.
function seats.vacant<S>(all: { S }, is_open: ((seat: S) -> boolean)?): S?
	for _, seat in ipairs(all) do
		if not (seat :: any).player and (not is_open or is_open(seat)) then
			return seat
		end
	end
	return nil
end

-- Hands `body` to the seat's person, or nothing if it has died. Call it when they sit down, and at each respawn.
-- If the seat has no person, or they are not in the match, the body's own tree plays it.
function seats.control(game: Game, seat: { read player: number? }, body: Entity?)
	if seat.player and table.find(game:players(), seat.player) then
		game:control(seat.player, if body and body.valid then body else nil)
	end
end

return seats
