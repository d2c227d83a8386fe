--!strict
-- The asteroid field and the moons. Planets and bases are in the mode's `placed`.

local places = require("@base/places")

local field = {}

-- A rock that finds no room in this many tries is left out.
local TRIES = 40

-- One of `ids`, each as likely as its `stats.share`.
local function draw(ids: { string }): string
	local total, chosen = 0, ids[1]
	for _, id in ids do
		local share = content.get("prop", id).stats.share or 1
		total += share
		if math.random() * total < share then
			chosen = id
		end
	end
	return chosen
end

local function has_room(game: Game, position: vector, radius: number, widest: number): boolean
	local reach = radius + game.params.field.gap
	for _, rock in game:near(position, reach + widest) do
		if rock:distance_to(position) < reach + rock.radius then
			return false
		end
	end
	return true
end

function field.strew_asteroids(game: Game, count: number)
	local ids, radii = content.list("prop", "fleet_asteroid"), places.vector(game.params.field.radii)
	local widest = 0
	for _ = 1, if #ids > 0 then count else 0 do
		local id = draw(ids)
		local radius = content.get("prop", id).collider.size[1] / 2
		widest = math.max(widest, radius)
		for _ = 1, TRIES do
			local position = places.random_direction() * math.random() ^ (1 / 3) * radii
			if has_room(game, position, radius, widest) then
				game:spawn("prop", id, { position = position, forward = places.random_direction() })
				break
			end
		end
	end
end

-- A track's origin is where its follower starts, so each moon is spawned at the center of its planet.
function field.launch_moons(game: Game)
	for _, moon in game.params.moons do
		local planet = game:placed(moon.around)
		if planet then
			game:spawn("planet", moon.moon, { position = planet.position }):follow(moon.orbit)
		end
	end
end

return field
