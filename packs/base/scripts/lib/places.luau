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

return places
