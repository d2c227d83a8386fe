-- Whether a badly hurt soldier shoots at an enemy who runs past.
local function stands_and_fights(t: Test, has_company: boolean): boolean
	local game = t:start("base:empty", { seed = 1 })
	game:spawn("character", "base:trooper", { team = "red" }).health = 5
	if has_company then
		game:spawn(
			"character",
			"base:heavy",
			{ team = "red", behavior = "base:flee", position = vector.create(2, 0, 0) }
		)
	end
	local enemy = game:spawn(
		"character",
		"base:heavy",
		{ team = "blue", behavior = "base:flee", position = vector.create(0, 0, 5) }
	)
	t:run { seconds = 0.6 }
	return enemy.shield < enemy.max_shield
end

test("with a friend near, a hurt soldier fights on", function(t)
	assert(stands_and_fights(t, true), "it ran")
end)

test("alone, it retreats as before", function(t)
	assert(not stands_and_fights(t, false), "it fought")
end)
