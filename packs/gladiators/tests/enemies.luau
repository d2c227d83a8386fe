local claims = require("@base/claims")
local range = require("./support/range")

local at = vector.create

local function is_hurt(entity: Entity): boolean
	return not entity.valid or entity.shield < entity.max_shield
end

-- A fixed screen across the aisle, too high to shoot over.
local function screen(game: Game, z: number)
	game:spawn("prop", "core", { position = at(0, 0, z) })
end

test("a spider rears, and then fires a burst", function(t)
	local game, gladiator = range.open(t)
	local spider = game:spawn("character", "spider", { team = "machines", position = at(0, 0, 6) })
	t:run { seconds = 1.4 }
	assert(spider.posed == "rear" and not is_hurt(gladiator), "it gave no warning")
	t:run { seconds = 3 }
	local missile = content.get("weapon", "missiles").damage
	assert(gladiator.max_shield - gladiator.shield > missile * 1.5, `the shield is at {gladiator.shield}`)
end)

test("spiders take turns", function(t)
	local game, gladiator = range.open(t)
	gladiator:modify("tough", { health = 100 })
	for x = -2, 2, 2 do
		game:spawn("character", "spider", { team = "machines", position = at(x, 0, 6) })
	end
	local reared = {}
	for _ = 1, 60 do
		t:run { seconds = 0.1 }
		local holders = claims.holders(game, "burst")
		assert(#holders <= 1, "two fired together")
		if holders[1] and not table.find(reared, holders[1]) then
			table.insert(reared, holders[1])
		end
	end
	assert(#reared == 3, `only {#reared} had a turn`)
end)

test("missiles follow prey that has moved", function(t)
	local game, gladiator = range.open(t)
	local spider = range.target(game, "spider", at(0, 0, 10))
	range.hold(t, spider, 0.5, { fire = gladiator })
	gladiator:teleport(at(5, 0, -8))
	t:run { seconds = 3 }
	assert(is_hurt(gladiator), "they flew straight on")
end)

test("cover stops missiles", function(t)
	local game, gladiator = range.open(t)
	local spider = range.target(game, "spider", at(0, 0, 10))
	range.hold(t, spider, 0.5, { fire = gladiator })
	screen(game, -3.5)
	t:run { seconds = 4 }
	assert(not is_hurt(gladiator), "one got through")
end)

for _, enemy in { "spider", "legionary", "brute" } do
	test(`a {enemy} goes round cover to reach its prey`, function(t)
		local game, gladiator = range.open(t)
		screen(game, -3)
		local hunter = game:spawn("character", enemy, { team = "machines", position = at(0, 0, 0) })
		assert(not hunter:can_see(gladiator), "nothing is in the way")
		for _ = 1, 24 do
			t:run { seconds = 0.5 }
			if is_hurt(gladiator) then
				return
			end
		end
		error(`it is at {hunter.position}`)
	end)
end

test("a spider that is knocked over loses its burst", function(t)
	local game, gladiator = range.open(t)
	local spider = game:spawn("character", "spider", { team = "machines", position = at(0, 0, -1) })
	t:run { seconds = 1.3 }
	spider:topple()
	t:run { seconds = 1.5 }
	assert(not is_hurt(gladiator), "it fired lying down")
end)

test("the AI picks the mode that matches a shield", function(t)
	local game, gladiator = range.open(t)
	gladiator:set_behavior(nil)
	local target = range.target(game, "violet_legionary", at(0, 0, 4))
	t:run { seconds = 0.5 }
	assert(gladiator.secondary == "gladiators:singularity", `it holds {gladiator.secondary}`)
	t:run { seconds = 3 }
	assert(not target.valid or target.shield == 0, "it never let go in the right place")
end)
