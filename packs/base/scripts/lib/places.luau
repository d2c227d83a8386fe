--!strict
-- Small helpers for points and directions.

local places = {}

-- A TOML list such as `[0, 1, 0]`, as a vector.
function places.vector(list: { number }): vector
	return vector.create(list[1], list[2], list[3])
end

-- `offset` with length 1, or zero if it has no direction.
function places.direction(offset: vector): vector
	return if vector.magnitude(offset) > 1e-6 then vector.normalize(offset) else vector.zero
end

-- Any direction, each as likely as another.
function places.random_direction(): vector
	local y, angle = math.random() * 2 - 1, math.random() * 2 * math.pi
	local ring = math.sqrt(1 - y * y)
	return vector.create(ring * math.cos(angle), y, ring * math.sin(angle))
end

-- A random point from half of `radius` to all of it away from `center`: on the ground, or level with it in space.
function places.near(planet: Entity?, center: vector, radius: number): vector
	local up = if planet then places.direction(center - planet.position) else vector.create(0, 1, 0)
	local point = center
		+ places.direction(vector.cross(up, places.random_direction())) * radius * (1 + math.random()) / 2
	return if planet then planet:surface(point - planet.position) else point
end

-- The direction against gravity at a point, or `otherwise` where there is none.
function places.up(game: Game, point: vector, otherwise: vector): vector
	local pull = game:gravity(point)
	return if pull == vector.zero then otherwise else -vector.normalize(pull)
end

-- A level `direction`, turned to the left about `up` by so many radians.
function places.turn(direction: vector, up: vector, angle: number): vector
	return direction * math.cos(angle) + vector.cross(up, direction) * math.sin(angle)
end

-- How far above its feet an entity's sight starts, as in `can_see`.
function places.eye_height(entity: Entity): number
	return vector.magnitude(entity.center - entity.position) * 1.7
end

-- A point itself, or where an entity stands.
function places.of(place: Entity | vector): vector
	return if type(place) == "vector" then place else (place :: Entity).position
end

-- What a line first meets, passing through characters as sight does, and through `ignore`. With a `radius` it casts a
-- ball.
function places.obstacle(game: Game, from: vector, to: vector, ignore: { Entity }, radius: number?): Hit?
	local length, passed = vector.magnitude(to - from), ignore
	while length > 1e-3 do
		local hit = game:raycast(from, to - from, length, { ignore = passed, radius = radius })
		if not hit or hit.entity.kind ~= "character" then
			return hit
		end
		passed = { hit.entity, table.unpack(passed) }
	end
	return nil
end

return places
