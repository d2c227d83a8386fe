test("both squads score, and the fallen are replaced", function(t)
	local game = t:start("base:sandbox", { seed = 1 })
	t:run { seconds = 45 }
	for _, team in { "blue", "red" } do
		assert(game.memory.kills[team] > 0, `{team} never scored`)
		local squad = game:entities { kind = "character", team = team }
		assert(#squad > 0 and #squad <= game.choices.squad, `{team} has {#squad} soldiers`)
	end
end)
