-- Each mode of the gun, fired on a level floor.

local range = require("./support/range")

local at = vector.create

test("the pulse hurts what it is aimed at", function(t)
	local game, gladiator = range.open(t)
	local target = range.target(game, "legionary", at(0, 0, 4))
	range.hold(t, gladiator, 0.5, { fire = target })
	t:run { seconds = 0.3 }
	assert(target.max_health - target.health == 3 * content.get("weapon", "pulse").damage, `it has {target.health}`)
end)

test("a rocket knocks an enemy over, and it gets up again", function(t)
	local game, gladiator = range.open(t)
	local target = range.target(game, "legionary", at(0, 0, 2))
	range.fire(t, gladiator, "rocket", target)
	t:run { seconds = 0.5 }
	assert(target.down and target.health < target.max_health, "it stood")
	t:run { seconds = 5 }
	assert(not target.down, "it stayed down")
end)

test("a rocket jump goes far higher than a jump, and does no harm", function(t)
	local _, gladiator = range.open(t)
	range.hold(t, gladiator, 0.05, { jump = true })
	local plain = range.peak(t, gladiator, 2)
	range.hold(t, gladiator, 0.05, { jump = true })
	range.fire(t, gladiator, "rocket", gladiator.position + at(0, -5, 0.3))
	local boosted = range.peak(t, gladiator, 2)
	assert(plain > 0.8 and boosted > plain * 3, `{plain} m, and {boosted} m with a rocket`)
	assert(gladiator.shield == gladiator.max_shield, "it hurt")
end)

test("the machine gun pushes both target and shooter", function(t)
	local game, gladiator = range.open(t)
	local target = range.target(game, "legionary", at(0, 0, 0))
	local from = gladiator.position
	range.fire(t, gladiator, "machine_gun", target, 1.2)
	assert(target.position.z > 0.2, `the target is at {target.position}`)
	assert(gladiator.position.z < from.z - 0.2, `the shooter is at {gladiator.position}`)
end)

test("a grenade bounces, and bursts only when its fuse ends", function(t)
	local game, gladiator = range.open(t)
	local target = range.target(game, "brute", at(0, 0, -2))
	range.fire(t, gladiator, "grenade", target)
	t:run { seconds = content.get("weapon", "grenade").projectile.fuse - 0.2 }
	assert(target.health == target.max_health, "it burst on contact")
	t:run { seconds = 0.4 }
	assert(target.health < target.max_health, "it never burst, or flew on through")
end)

test("a singularity flies while held, and on release does light damage and pulls everything in", function(t)
	local game, gladiator = range.open(t)
	local target = range.target(game, "legionary", at(5, 0, 7))
	local block = game:spawn("prop", "block", { position = at(-5, 0, 7) })
	range.fire(t, gladiator, "singularity", at(0, 1.4, 7), 1)
	assert(target.health == target.max_health, "it burst while held")
	t:run { seconds = 0.35 }
	local harm = target.max_health - target.health
	assert(harm > 0 and harm < target.max_health / 5, `it did {harm}`)
	assert(target.position.x < 4 and block.position.x > -4, `they are at {target.position} and {block.position}`)
end)

test("the hook pulls a gladiator up to an anchor, until it lets go", function(t)
	local game, gladiator = range.open(t)
	local anchor = game:entities({ tag = "anchor" })[1]
	range.hold(t, gladiator, 2.5, { grapple = anchor.center })
	assert(gladiator.hook and gladiator:distance_to(anchor) < 3, `it is at {gladiator.position}`)
	t:run { seconds = 3 }
	assert(not gladiator.hook and gladiator.grounded, "it hung on")
end)

for enemy, mode in
	{
		red_spider = "rocket",
		yellow_legionary = "machine_gun",
		green_spider = "grenade",
		violet_legionary = "singularity",
	}
do
	test(`the shield of a {enemy} has the colour of the {mode}, and breaks quickly only to that`, function(t)
		local game, gladiator = range.open(t)
		assert(
			content.get("character", enemy).shell.color == content.get("weapon", mode).projectile.color,
			"the colours differ"
		)
		local target = range.target(game, enemy, at(0, 0, -2))
		range.hold(t, gladiator, 3, { fire = target })
		assert(target.shield > 0, "three seconds of the pulse broke it")
		target:remove()
		t:run { seconds = 0.5 }

		target = range.target(game, enemy, at(0, 0, -2))
		range.fire(t, gladiator, mode, target, if mode == "singularity" then 0.3 else 1.2)
		t:run { seconds = 1.5 }
		assert(not target.valid or target.shield == 0, `the {mode} left some`)
	end)
end
