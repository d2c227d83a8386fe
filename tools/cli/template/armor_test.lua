-- Run these with: starloom test {id}

local function health_lost(t: Test, character: string): number
	local game = t:start("base:empty", { seed = 1 })
	local target = game:spawn("character", character, { team = "red" })
	local before = target.health + target.shield
	target:damage(20)
	t:run({ ticks = 1 })
	return before - (target.health + target.shield)
end

test("armour stops its share of a hit", function(t)
	local lost = health_lost(t, "recruit")
	assert(math.abs(lost - 20 * (1 - settings.armor)) < 0.01, `a recruit lost {lost}`)
end)

test("others are hurt as before", function(t)
	assert(health_lost(t, "base:trooper") == 20, "a trooper has armour")
end)
