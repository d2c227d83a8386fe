--!strict
-- What the tests share.

local state = require("@conquest/state")

local setup = {}

-- A match that has just begun, in which the six players stand still.
function setup.quiet_match(t: Test): (Game, state.State)
	local game = t:start("conquest:main", { seed = 1 })
	t:run { seconds = game.params.countdown_seconds + 0.05 }
	for _, seat in state.of(game).seats do
		assert(seat.entity, "a seat is empty"):set_behavior("idle")
		seat.errand = nil
	end
	return game, state.of(game)
end

-- The first planet that yields a resource.
function setup.colony(game: Game, resource: string): state.Site
	for _, site in state.of(game).sites do
		if site.resource == resource then
			return site
		end
	end
	error(`no planet yields {resource}`)
end

-- Puts a character `meters` from the middle of a zone, on one side or the other.
function setup.put(entity: Entity?, site: state.Site, meters: number)
	local angle = meters / site.radius
	assert(entity, "there is nobody to put"):teleport(
		site.planet:surface(vector.create(math.sin(angle), math.cos(angle), 0))
	)
end

function setup.kill(t: Test, victim: Entity?, killer: Entity?)
	assert(victim, "there is nobody to kill"):damage(1e6, killer)
	t:run { ticks = 2 }
end

-- Kills a player, and waits for them to come back.
function setup.kill_and_wait(t: Test, game: Game, seat: state.Seat, killer: Entity?)
	setup.kill(t, seat.entity, killer)
	t:run { seconds = game.params.players.respawn_seconds + 0.3 }
	if seat.entity and seat.entity.valid then
		seat.entity:set_behavior("idle")
	end
end

return setup
