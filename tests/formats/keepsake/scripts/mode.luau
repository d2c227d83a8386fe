-- Uses a little of everything that a save holds, and reads it back at tick 100. The save was made at tick 50.
return {
	start = function(game)
		game:spawn("planet", "home")
		game:spawn("prop", "crate", { position = vector.create(0, 0, 60) })
		game:spawn("vehicle", "ship", { position = vector.create(1, 0, 0) })
		local walker = game:spawn("character", "walker", { team = "red", position = vector.create(0, 1, 0) })
		walker:damage(25)
		walker.stats.rank = 2
		walker.memory.friend = walker.memory
		game.memory.walker = walker
		game.memory.gone = game:spawn("character", "walker", { team = "blue" })
		game.memory.gone:remove()
		game:hud("title", { text = "Keepsake" })
		game:after(1.5, "ring")
	end,
	on = {
		["keepsake:ring"] = function()
			print("timer")
		end,
	},
	tick = function(game)
		if game.tick ~= 100 then
			return
		end
		local walker = game.memory.walker
		local friend = if walker.memory.friend == walker.memory then "its own friend" else "a copy"
		print(`walker: {walker.team}, {walker.health} health, rank {walker.stats.rank}, {walker.memory.laps} laps, {friend}`)
		print(`gone: {game.memory.gone.team}`)
		print(`{#game:entities()} entities`)
	end,
}
